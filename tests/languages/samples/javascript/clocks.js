let sum = 0;
const clocks = [Date.now, () => +new Date(), () => performance.now(), () => Number(process.hrtime.bigint()) / 1e6];
(async () => {
  for (const clock of clocks) {
    const began = clock();
    for (let i = 1; i < 3e6; i++) sum += (sum % i) + 0.5;
    const worked = clock();
    await new Promise((resolve) => setTimeout(resolve, 20));
    console.log(Math.floor(worked - began) > 0, clock() - worked >= 18);
  }
  class Day extends Date {}
  const epoch = new Date(0);
  console.log(epoch, new Day(2020, 1, 29) instanceof Day, epoch.constructor === Date, typeof Date(), Date.UTC(2000));
  console.log(new Date(undefined).getTime(), Intl.DateTimeFormat("en-US").format(epoch), structuredClone(epoch));
  console.log(process.hrtime(process.hrtime()).length, require("crypto").createHash("md5").update("a").digest("hex"));
})();
