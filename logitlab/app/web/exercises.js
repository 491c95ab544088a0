// Enter checks the answers, and a mark goes as soon as its answer is changed.
if (!window.labExercises) {
  window.labExercises = true;
  const boxes = ".st-key-boxes input";
  const hideStaleMarks = () => {
    const marks = document.querySelectorAll(".st-key-boxes .lab-mark");
    document.querySelectorAll(boxes).forEach(({ value }, place) => {
      marks[place]?.classList.toggle("stale", marks[place].dataset.answer !== value);
    });
  };
  addEventListener("input", ({ target }) => target.matches(boxes) && hideStaleMarks());
  addEventListener("keyup", ({ key, target }) => {
    if (key === "Enter" && target.matches(boxes)) document.querySelector(".st-key-check button").click();
  });
}
