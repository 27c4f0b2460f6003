// An explorer holds one picture for each position of its sliders. Show the one that matches.
document.addEventListener("input", (event) => {
  const explorer = event.target.closest(".mtl-explorer");
  if (!explorer) return;
  const sliders = [...explorer.querySelectorAll("input")];
  for (const slider of sliders) {
    const label = slider.parentElement;
    const value = label.querySelector("template").content.children[slider.value].textContent;
    label.querySelector("output").textContent = value;
    slider.setAttribute("aria-valuetext", value);
  }
  const position = sliders.map((slider) => slider.value).join(",");
  for (const frame of explorer.querySelectorAll("img")) {
    frame.hidden = frame.dataset.position !== position;
  }
});
