// A post's images: a blur while each loads, and the viewer.

import { forEvery } from "./parts.js";

const SWIPE_PX = 50;

// A blurhash is a few cosine waves of colour, written in base 83.

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~";
const SIDE = 16;

const toLinear = (level) => ((level /= 255) <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
const toLevel = (light) => 255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);

function wavesOf(hash) {
  const number = (from, to) => [...hash.slice(from, to)].reduce((sum, digit) => sum * 83 + DIGITS.indexOf(digit), 0);
  const [across, scale, average] = [(number(0, 1) % 9) + 1, (number(1, 2) + 1) / 166, number(2, 6)];
  const colours = [[16, 8, 0].map((shift) => toLinear((average >> shift) & 255))];
  for (let at = 6; at < hash.length; at += 2) {
    const strengths = [361, 19, 1].map((unit) => ((Math.floor(number(at, at + 2) / unit) % 19) - 9) / 9);
    colours.push(strengths.map((strength) => strength * Math.abs(strength) * scale));
  }
  return colours.map((colour, place) => ({ colour, x: place % across, y: Math.floor(place / across) }));
}

function blurOf(hash) {
  const [waves, pixels] = [wavesOf(hash), new ImageData(SIDE, SIDE)];
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)].map((place) => (Math.PI * place) / SIDE);
    const light = (channel) => waves.reduce((sum, wave) => sum + wave.colour[channel] * Math.cos(x * wave.x) * Math.cos(y * wave.y), 0);
    pixels.data.set([...[0, 1, 2].map((channel) => toLevel(light(channel))), 255], 4 * at);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

forEvery("img[data-blurhash]", (image) => {
  if (!image.dataset.blurhash || (image.complete && image.naturalWidth)) return;
  image.style.backgroundImage = `url(${blurOf(image.dataset.blurhash)})`;
  image.addEventListener("load", () => (image.style.backgroundImage = ""));
});

// The viewer. It is a step in the history, so that Back closes it.

const viewer = document.getElementById("viewer");
let links = [];
let place = 0;

function show(wanted) {
  if (!links[wanted]) return;
  place = wanted;
  const small = links[place].querySelector("img");
  const image = Object.assign(new Image(), { src: small.currentSrc || small.src, alt: small.alt, draggable: false });
  const full = Object.assign(new Image(), { src: links[place].href, onload: () => (image.src = full.src) });
  viewer.querySelector(".stage").replaceChildren(image);
  viewer.querySelector("bdi").textContent = small.alt;
  viewer.querySelector(".place").textContent = links.length > 1 ? `${place + 1} / ${links.length}` : "";
  viewer.querySelector(".previous").ariaDisabled = place === 0;
  viewer.querySelector(".next").ariaDisabled = place === links.length - 1;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".images a");
  if (!link || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  links = [...link.parentElement.querySelectorAll("a")];
  show(links.indexOf(link));
  history.pushState(history.state, "");
  viewer.showModal();
});

if (viewer) {
  let isLeaving = false;
  addEventListener("popstate", () => (isLeaving = viewer.open) && viewer.close());
  viewer.addEventListener("close", () => {
    if (!isLeaving) history.back();
    isLeaving = false;
  });
  viewer.addEventListener("keydown", ({ key }) => show(place + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN)));
  viewer.addEventListener("click", ({ target, detail }) => {
    const step = target.closest("[data-step]")?.dataset.step;
    if (step === "0" || (target.matches("dialog, figure") && detail === 1)) viewer.close();
    else if (step) show(place + Number(step));
  });

  let start = null;
  viewer.addEventListener("pointerdown", (event) => (start = event.isPrimary ? event.clientX : null));
  viewer.addEventListener("pointerup", ({ clientX }) => {
    if (start !== null && Math.abs(clientX - start) > SWIPE_PX) show(place + Math.sign(start - clientX));
  });
}
