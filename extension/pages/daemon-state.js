import { tellBackground, watchDaemon } from "../shared/client.js";
import { button, fill, h } from "../ui/dom.js";
import { describeLink } from "../ui/wording.js";

/**
 * Keep the daemon's state in `element`, with what to do about it.
 * @param {HTMLElement} element
 */
export function showDaemonState(element) {
  element.classList.add("state", "row");
  element.setAttribute("role", "status");
  const startButton = button("Start", () => tellBackground({ type: "start-daemon" }), { class: "button primary" });
  tellBackground({ type: "connect" }); // Someone is looking, so the state must not wait for the next try.
  watchDaemon((link) => {
    const { label, advice } = describeLink(link);
    const running = [link.status?.pack, link.status?.device].filter(Boolean).join(" on ");
    element.dataset.state = link.state;
    fill(
      element,
      h("p", {}, h("b", {}, label), h("span", { class: "note" }, advice || running)),
      link.startable && startButton,
    );
  });
}
