const box = document.getElementById("search");
const rows = [...document.querySelectorAll("#questions details")];
const texts = rows.map((row) => row.textContent.toLowerCase());
box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/);
  rows.forEach((row, index) => { row.hidden = !words.every((word) => texts[index].includes(word)); });
  document.getElementById("matches").textContent = rows.filter((row) => !row.hidden).length.toLocaleString("en");
});
