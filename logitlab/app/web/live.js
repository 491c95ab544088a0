// Frames for whatever is being moved: a slider, or a point. It asks server/live.py for one frame at
// a time, always of the newest value. A mover has `data.key`, `data.token` and `data.route`.

const live = (window.labLive ??= { parts: {}, sent: 0, unanswered: new Map() });
const TIMEOUT_MS = 5000;
const LAG_MS = 150; // by which the part under the picture may trail it, while frames are queuing

function showFrameOf(mover, value) {
  live.moving = mover;
  mover.value = value;
  live.wanted = mover;
  if (!live.asking) drawFrames();
}

// Ends a move. `send(stamp)` tells Streamlit, whose answer carries the stamp.
function letGo(mover, send) {
  const wasTurnedAway = mover.waits === "busy";
  live.released = live.moving === mover ? mover : null;
  live.moving = live.wanted = mover.waits = null;
  mover.sent = live.sent = Math.max(Date.now(), live.sent + 1);
  live.unanswered.set(mover, send);
  send(mover.sent);
  window.labClicks?.countEdit();
  if (wasTurnedAway) drawLastFrame();
}

// On a busy server the move's last frame comes long before Streamlit's answer.
async function drawLastFrame() {
  const { released: mover, sent, view } = live;
  live.released = null;
  if (!mover) return;
  const { parts = {} } = await fetchFrame(mover, true);
  if (live.moving || live.sent !== sent || live.view !== view || live.applied >= sent) return;
  for (const [name, html] of Object.entries(parts)) live.parts[name]?.(html);
}

// Streamlit drops what is sent while the connection is down. Called once the server has caught up.
live.repeatLost = (applied) => {
  const lost = [...live.unanswered].filter(([mover]) => mover.sent > applied && mover.host.isConnected);
  live.unanswered.clear();
  for (const [mover, send] of lost) send(mover.sent);
};

// Whether the server has yet to apply the last move, which its answer would then undo.
function isOutdated(applied, sent) {
  return applied < sent && Date.now() - sent < TIMEOUT_MS;
}

async function drawFrames() {
  live.asking = true;
  try {
    let [due, undrawn] = [0, null];
    for (let asked = requestFrame(); asked; asked ??= requestFrame()) {
      const { picture = null, rest = undrawn } = await asked;
      asked = requestFrame(); // the server works on the next frame while this one is drawn
      if (picture !== null) live.parts.picture?.(picture);
      undrawn = asked && performance.now() < due ? rest : null;
      if (rest !== null && undrawn === null) {
        live.parts.rest?.(rest);
        due = performance.now() + LAG_MS;
      }
      await new Promise(requestAnimationFrame);
    }
  } finally {
    live.asking = false;
  }
}

// Promises the parts' HTML. With no frame it has neither; if the move is over, `rest` is null.
function requestFrame() {
  const mover = live.wanted;
  live.wanted = null;
  if (!mover || mover.waits) return null;
  const { sent, view } = live;
  return fetchFrame(mover).then(({ parts, wait }) => {
    if (wait === "busy" && !live.moving) drawLastFrame();
    if (live.moving !== mover || live.sent !== sent || live.view !== view) return { rest: null };
    if (wait) (mover.waits = wait), mover.onWaiting?.(wait);
    return parts ?? {};
  });
}

function fetchFrame({ data: { key, token, route }, value }, last = false) {
  return fetch(route, { method: "POST", body: JSON.stringify({ token, key, value, last }), signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((answer) => (answer.ok ? answer.json() : Promise.reject()))
    .catch(() => ({ wait: "unreachable" }));
}
