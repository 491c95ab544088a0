// Frames for whatever is being moved: a slider, or a point. It asks logitlab/app/server/live.py for one frame at a
// time, always of the newest value. A mover has `data.key`, `data.token` and `data.route`.

const live = (window.labLive ??= { parts: {}, sent: 0, unanswered: new Map() });
const PATIENCE_MS = 5000;

function showFrameOf(mover, value) {
  live.moving = mover;
  live.wanted = { mover, value };
  if (!live.asking) follow();
}

// `send(stamp)` tells Streamlit, whose answer carries the stamp.
function letGo(mover, send) {
  live.moving = live.wanted = null;
  mover.waits = false;
  mover.sent = live.sent = Math.max(Date.now(), live.sent + 1);
  live.unanswered.set(mover, send);
  send(mover.sent);
  window.labClicks?.ask();
}

// Streamlit drops what is sent while the connection is down. Called once the server has caught up.
live.repeatLost = (answered) => {
  const lost = [...live.unanswered].filter(([mover]) => mover.sent > answered && mover.host.isConnected);
  live.unanswered.clear();
  for (const [mover, send] of lost) send(mover.sent);
};

// An answer to an earlier value must not undo what has moved on since.
function isOutdated(answered, sent) {
  return answered < sent && Date.now() - sent < PATIENCE_MS;
}

async function follow() {
  live.asking = true;
  try {
    for (let asked = ask(); asked; asked ??= ask()) {
      const frame = await asked;
      asked = ask(); // the server works on the next frame while this one is drawn
      for (const [part, html] of Object.entries(frame ?? {})) live.parts[part]?.(html);
      await new Promise(requestAnimationFrame);
    }
  } finally {
    live.asking = false;
  }
}

function ask() {
  const { mover, value } = live.wanted ?? {};
  live.wanted = null;
  if (!mover || mover.waits) return null;
  const { sent, view } = live;
  const { key, token, route } = mover.data;
  return fetch(route, { method: "POST", body: JSON.stringify({ token, key, value }) })
    .then((answer) => answer.json())
    .catch(() => ({ slow: true }))
    .then(({ parts, slow }) => {
      if (live.moving !== mover || live.sent !== sent || live.view !== view) return null;
      if (slow) (mover.waits = true), mover.onWaiting?.();
      return parts;
    });
}
