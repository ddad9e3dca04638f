// Puts new replies into an open thread. One that would push what is on screen waits for a press.

import { announce } from "./parts.js";

const DEEPEST = 4;

export const thread = document.querySelector("[data-replies-since]");
const offer = document.getElementById("held-replies");
let isAsked = false;

const rowOf = (id) => thread.querySelector(`[data-part="post-${id}"]`);
const depthOf = (row) => Number(row.className.match(/depth-(\d)/)?.[1] ?? 0);

// The last row below a reply, or else that reply.
function endOfBranch(row) {
  const branch = new Set([row.dataset.part]);
  for (let next; (next = row.nextElementSibling); row = next) {
    if (next.matches(".post, [data-parent]") ? !branch.has(`post-${next.dataset.parent}`) : !depthOf(next)) break;
    branch.add(next.dataset.part);
  }
  return row;
}

// Says if it did.
function place(row) {
  const parent = rowOf(row.dataset.parent);
  if (!parent) {
    thread.append(row);
  } else {
    const end = endOfBranch(parent);
    const { bottom } = end.getBoundingClientRect();
    if (end.nextElementSibling && 0 < bottom && bottom < innerHeight && !isAsked) return false;
    row.classList.add(`depth-${Math.min(depthOf(parent) + (end !== parent || !depthOf(parent)), DEEPEST)}`);
    end.after(row);
  }
  announce(row);
  return true;
}

// Gives what shows the first of them, if the reader asked for that.
export function addReplies(elements, fetchAgain) {
  const last = elements.find((each) => each.dataset.lastReply)?.dataset.lastReply;
  if (!last) return null;
  const fresh = elements.filter((each) => "newReply" in each.dataset && !document.querySelector(`[data-part="${each.dataset.part}"]`));
  // Those that begin a branch come with the last page, if that is still to load.
  const due = fresh.filter((row) => rowOf(row.dataset.parent) || !document.querySelector("main [rel=next]"));
  const added = due.filter(place);
  const wasAsked = isAsked;
  offer.hidden = added.length === due.length;
  offer.onclick = () => ((isAsked = true), fetchAgain());
  // The page moves on only once it has these, and the answers to them.
  if (!fresh.length) thread.dataset.repliesSince = last;
  if (added.length || !fresh.length) fetchAgain();
  isAsked = false;
  return wasAsked && added.length ? () => added[0].scrollIntoView({ block: "nearest" }) : null;
}
