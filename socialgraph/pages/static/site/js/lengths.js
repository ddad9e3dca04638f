// Lengths as the server counts them, with an emoji as one. A field that is too long is not sent.

const segmenter = new Intl.Segmenter();

export const characters = (text) => [...segmenter.segment(text)].length;

document.addEventListener("input", ({ target }) => {
  const { maxCharacters, refusal } = target.dataset;
  if (maxCharacters) target.setCustomValidity(characters(target.value.trim()) > maxCharacters ? refusal : "");
});

// A browser cannot point at a field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
