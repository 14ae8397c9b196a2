// Runs before a page's own scripts, and finds out when the page has nothing left to do.

(() => {
  // As protobuf has them: how BackMsg.rerun_script starts, BackMsg.app_heartbeat, and how
  // ForwardMsg.heartbeat_ack ends.
  const RERUN = 0x5a;
  const HEARTBEAT = new Uint8Array([0x88, 1, 1]);
  const ANSWER = String([0xd0, 1, 1]);
  const POLL = 10;

  let stream;

  window.WebSocket = class extends WebSocket {
    requests = 0;
    covered = 0;
    unanswered = 0;

    constructor(...options) {
      super(...options);
      if (!this.url.includes("/_stcore/stream")) return;
      stream = this;
      this.addEventListener("message", ({ data }) => {
        if (data.byteLength < 100 && String(new Uint8Array(data.slice(-3))) === ANSWER) this.unanswered--;
      });
    }

    send(message) {
      if (this === stream && message[0] === RERUN) {
        this.requests++;
        window.lastRequest = new TextDecoder().decode(message);
      }
      super.send(message);
    }
  };

  // React draws in tasks of its own, and an input's value is sent from a timer of 0 ms after that.
  async function drawn() {
    const idle = () => scheduler.postTask(() => {}, { priority: "background" });
    await idle();
    await new Promise((resolve) => setTimeout(resolve, POLL));
    await idle();
  }

  function unfinished() {
    if (stream?.readyState !== WebSocket.OPEN) return "it is not connected";
    if (stream.covered < stream.requests) {
      // tests/browser/server.py answers this once it has dealt with all that came before.
      stream.send(HEARTBEAT);
      stream.covered = stream.requests;
      stream.unanswered++;
    }
    if (stream.unanswered) return "the server has not finished";
    if (!document.querySelector("[data-test-connection-state=CONNECTED][data-test-script-state=notRunning]")) return "a run is under way";
    if (document.querySelector("[data-stale=true], [data-testid=stSkeleton]")) return "an element is stale or loading";
    if (document.querySelector(".st-key-follow") && !window.shelfWorkshop) return "it does not follow the meeting yet";
    // An opening fold moves all that is below it.
    const folding = document.getAnimations().filter(({ effect }) => effect.target?.matches("details"));
    for (const animation of folding) animation.finish();
    return folding.length ? "a fold is moving" : "";
  }

  // What another seat has just done may not have been pushed yet.
  async function behind() {
    if (!document.querySelector(".st-key-follow")) return "";
    const page = window.shelfWorkshop;
    const latest = await fetch(`/live?seat=${page.seat}`).then((response) => response.text(), () => null);
    return latest === page.fingerprint ? "" : "it is behind the meeting";
  }

  // Gives "settled", or else why the page was not when the time ran out.
  window.settle = async (milliseconds) => {
    const deadline = Date.now() + milliseconds;
    let obstacle;
    do {
      // An answer that comes while the page is being drawn may bring more to draw.
      const before = unfinished();
      const [lag] = await Promise.all([before || behind(), drawn()]);
      obstacle = lag || unfinished();
    } while (obstacle && Date.now() < deadline);
    return obstacle || "settled";
  };
})();
