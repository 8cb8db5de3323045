const day = (date) => new Date(date).toISOString().slice(0, 10);
for (const date of [new Date(), Date.now(), Date(), performance.timeOrigin + performance.now(), new (class extends Date {})()]) {
  console.log(day(date));
}
console.log(day(new Intl.DateTimeFormat("en-US").format()));
console.log(day(new Intl.DateTimeFormat("en-US").formatToParts().map((part) => part.value).join("")));
