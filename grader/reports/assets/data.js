// The run's data and shared helpers. index_page.py concatenates all scripts into one module.
// User-supplied text is inserted only as text nodes. Cards and panels are HTML that the Python code has escaped.

const getElement = (id) => document.getElementById(id);
const formatNumber = new Intl.NumberFormat("en").format;
const compareNames = new Intl.Collator("en", { numeric: true }).compare;

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function getChildIndex(node) {
  return [...node.parentNode.children].indexOf(node);
}

function parseHtml(html) {
  return createElement("template", { innerHTML: html ?? "" }).content;
}

// Return `text` as a list of nodes in which each span between backticks is a <code> element.
function renderInlineCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
}

// Uint8Array.fromBase64 is too recent for the browsers of many managed computers.
function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

async function decompressJson(id) {
  const bytes = decodeBase64(getElement(id).textContent);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function getVerdictKind(verdict) {
  if (verdict === "AC" || verdict === "PASS") return "pass";
  return verdict === "ERROR" ? "error" : "fail";
}

// Convert a PageRow of index_data.py, filling in omitted fields. A row without a case represents all cases.
function readResult(row, index) {
  const result = { submission: "", case: "", reason: "", headline: "", message: "", location: "", ...row };
  const id = [result.submission, result.case].filter(Boolean).join("|");
  return Object.assign(result, { index, kind: getVerdictKind(row.verdict), id });
}

const [data, cardList] = await Promise.all([decompressJson("data"), decompressJson("cards")]);
const results = data.rows.map(readResult);
const cards = new Map(cardList.map((card) => [card.row_index, card]));
const submissions = new Map(data.submissions.map((submission) => [submission.name, submission]));
