// Puts this folder's path into the command that follows pasted lines.

const up = document.getElementById("table") ? "." : "..";
const folder = decodeURIComponent(new URL(up, location.href).pathname).replace(/\/$/, "");
if (location.protocol === "file:") {
  const word = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  for (const place of document.querySelectorAll(".folder")) place.textContent = word;
}
