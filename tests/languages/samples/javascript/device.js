console.log(require("fs").readFileSync("/dev/stdin").toString().trim().split("\n").map(Number));
