// Share a window, and send its frames to the server, which finds the deals.
// Nothing here waits for a timer: a hidden tab's timers are throttled, and its requests and frames are not.
import { $ } from "./dom.js";
import { NoAnswer, ask, refresh } from "./server.js";

const FRAMES_A_SECOND = 15;
const LONGEST_SIDE = 2560; // pixels
const JPEG_QUALITY = 0.92;
const FRAMES_A_REQUEST = 10;
const MOST_WAITING = 200e6; // characters of frames that the server has not taken yet

const texts = $("#watch").dataset;
const seconds = () => performance.now() / 1000;

function show(message, problem = false) {
  if ($("#watch-status").textContent !== message) $("#watch-status").textContent = message;
  $("#watch-status").classList.toggle("problem", problem);
}

// The frames of a track that have not been sent yet, each as [time, JPEG in base 64].
class Frames {
  waiting = [];
  #canvas = document.createElement("canvas");
  #last = "";
  #video = null;

  constructor(track) {
    if (window.MediaStreamTrackProcessor) {
      this.#follow(new MediaStreamTrackProcessor({ track }).readable);
    } else {
      this.#video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
      this.#video.srcObject = new MediaStream([track]);
      this.#video.play();
    }
  }

  async #follow(frames) {
    const write = (frame) => {
      this.#add(frame, frame.displayWidth, frame.displayHeight);
      frame.close();
    };
    await frames.pipeTo(new WritableStream({ write }));
  }

  // Firefox and Safari hand no frames to a page, so there the video is looked at between requests.
  look() {
    if (this.#video?.videoWidth) this.#add(this.#video, this.#video.videoWidth, this.#video.videoHeight);
  }

  #add(image, width, height) {
    const time = seconds();
    const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
    Object.assign(this.#canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    this.#canvas.getContext("2d", { willReadFrequently: true })
      .drawImage(image, 0, 0, this.#canvas.width, this.#canvas.height);
    // toBlob would wait for idle time, which a hidden tab is slow to give.
    const jpeg = this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1];
    if (jpeg && jpeg !== this.#last) this.waiting.push([time, jpeg]);
    this.#last = jpeg;
  }

  get overflows() {
    return this.waiting.reduce((sum, [, jpeg]) => sum + jpeg.length, 0) > MOST_WAITING;
  }
}

function beep(audio) {
  const tone = new OscillatorNode(audio, { frequency: 880 });
  const volume = new GainNode(audio, { gain: 0.15 });
  volume.gain.setTargetAtTime(0, audio.currentTime + 0.04, 0.02);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.15);
}

// Auditing the folder takes longer than a deal may, so it runs beside the frames, one request at a time.
let counting = Promise.resolve();
let countIsDue = false;

function count() {
  if (countIsDue) return;
  countIsDue = true;
  counting = counting.then(async () => {
    countIsDue = false;
    $("#watch-progress").textContent = (await ask("watch/standing", { method: "POST" })).progress ?? "";
    await refresh();
  }).catch((error) => error instanceof NoAnswer || reportError(error));
}

async function watch(track, audio) {
  const frames = new Frames(track);
  // A still window gives one frame, which is sometimes lost. With a least rate, the browser repeats it.
  track.applyConstraints({ frameRate: { min: 1, max: FRAMES_A_SECOND } }).catch(() => {});
  let answer = await ask(`watch/start${$("#watch-goal").checked ? "?goal" : ""}`, { method: "POST" });
  $("#watch-goal").checked = false; // it spoke of that moment alone
  const address = `watch/${answer.watch}/frames`;
  let deals = 0;
  let endedAt = null;
  let isLast = false;
  while (!answer.problem && !isLast) {
    if (frames.overflows) return show(texts.behind, true);
    if (track.readyState === "ended") endedAt ??= seconds();
    else frames.look();
    const sent = frames.waiting.splice(0, FRAMES_A_REQUEST);
    const now = frames.waiting[0]?.[0] ?? endedAt ?? seconds();
    isLast = endedAt !== null && !frames.waiting.length;
    answer = await ask(address + (isLast ? "?last" : ""), {
      method: "POST",
      body: JSON.stringify({ frames: sent, now }),
    });
    if (answer.deals > deals && $("#watch-sound").checked) beep(audio);
    if (answer.deals !== deals || isLast) count();
    deals = answer.deals;
    show(answer.message);
  }
  show(answer.message, Boolean(answer.problem));
}

function setWatching(track) {
  $("#watch-start").hidden = $("#watch-goal").disabled = Boolean(track);
  $("#watch-stop").hidden = !track;
  $("#watch-stop").onclick = () => track.stop();
  document.body.classList.toggle("watching-screen", track?.getSettings().displaySurface === "monitor");
  $(track ? "#watch-stop" : "#watch-start").focus({ preventScroll: true });
}

$("#watch-start").addEventListener("click", async () => {
  const video = { frameRate: { max: FRAMES_A_SECOND }, cursor: "never", displaySurface: "window" };
  const stream = await navigator.mediaDevices
    .getDisplayMedia({ video, selfBrowserSurface: "exclude" })
    .catch((error) => show(error.name === "NotSupportedError" ? texts.unable : texts.refused, true));
  if (!stream) return;
  const [track] = stream.getVideoTracks();
  const audio = new AudioContext();
  setWatching(track);
  try {
    await watch(track, audio);
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    show(texts.lost, true);
  } finally {
    track.stop();
    audio.close();
    setWatching(null);
  }
});

$("#watch-sound").checked = localStorage.getItem("watch-sound") !== "off";
$("#watch-sound").addEventListener("change", ({ target }) => {
  localStorage.setItem("watch-sound", target.checked ? "on" : "off");
});

if (!navigator.mediaDevices?.getDisplayMedia) {
  $("#watch-start").disabled = true;
  show(texts.unable);
}
