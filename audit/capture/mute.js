// Runs in each frame and worker at the first move. Being offline does not stop what a script sends down a
// connection that is already open, or in a request that outlives its page.
() => {
  for (const name of ["WebSocket", "RTCDataChannel"]) if (self[name]) self[name].prototype.send = () => {};
  if (self.navigator.sendBeacon) self.navigator.sendBeacon = () => false;
  self.fetch = () => new Promise(() => {});
  return true;
}
