// Conveniences only: every page works without this file.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function confirmFirst() {
  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
}

function selectSeveral() {
  const form = document.getElementById("selection");
  if (!form) return;
  const boxes = all("input[form=selection]");
  const everything = form.querySelector("[data-select-all]");
  const update = () => {
    const count = boxes.filter((box) => box.checked).length;
    everything.checked = count === boxes.length;
    everything.indeterminate = count > 0 && count < boxes.length;
    form.querySelector("[data-selected]").textContent = count ? `${count} selected` : "Select all";
    for (const button of all("button", form)) button.disabled = count === 0;
  };
  everything.addEventListener("change", () => {
    for (const box of boxes) box.checked = everything.checked;
    update();
  });
  for (const box of boxes) box.addEventListener("change", update);
  window.addEventListener("pageshow", update);
  update();
}

function editInPlace() {
  for (const link of all("[data-edit]")) {
    const editor = document.getElementById(link.dataset.edit);
    const toggle = () => {
      editor.hidden = !editor.hidden;
      link.textContent = editor.hidden ? "Edit" : "Close";
      link.setAttribute("aria-expanded", String(!editor.hidden));
      (editor.hidden ? link : editor.querySelector("textarea")).focus();
    };
    link.addEventListener("click", (event) => {
      event.preventDefault();
      toggle();
    });
    editor.addEventListener("keydown", (event) => {
      if (event.key === "Escape") toggle();
    });
  }
}

function scrollToKeptLines() {
  const output = document.querySelector("[data-scroll-to-kept]");
  const line = output?.querySelector(".kept");
  if (line) output.scrollTop = line.offsetTop - output.offsetTop - output.clientHeight / 3;
}

function offerWayBack() {
  for (const button of all("[data-back]")) {
    button.hidden = history.length < 2;
    button.addEventListener("click", () => history.back());
  }
}

function answerKeys() {
  const relations = { ArrowLeft: "prev", ArrowRight: "next" };
  document.addEventListener("keydown", (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
      if (hasModifier && event.key === "Enter") event.target.form?.requestSubmit();
    } else if (!hasModifier && event.key in relations) {
      document.querySelector(`[data-arrow-keys] a[rel=${relations[event.key]}]`)?.click();
    } else if (!hasModifier && event.key === "/") {
      const search = document.querySelector("input[type=search]");
      if (search) event.preventDefault();
      search?.focus();
    }
  });
}

confirmFirst();
selectSeveral();
editInPlace();
scrollToKeptLines();
offerWayBack();
answerKeys();
