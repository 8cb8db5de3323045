process.on("uncaughtException", (error) => console.log("caught", error.message));
setTimeout(() => {
  throw new Error("from a timer");
}, 1);
setTimeout(() => Promise.reject(new Error("from a promise")), 10);
