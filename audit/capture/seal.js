// Runs in each frame of a played page just before it is closed. The page itself then refuses every request.
() => {
  const policy = { httpEquiv: "Content-Security-Policy", content: "default-src 'none'; form-action 'none'" };
  document.head?.append(Object.assign(document.createElement("meta"), policy));
  return true;
}
