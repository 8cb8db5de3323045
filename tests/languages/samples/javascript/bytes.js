const fs = require("fs");
const byte = Buffer.alloc(1);
while (fs.readSync(process.stdin.fd, byte, 0, 1) === 1) process.stdout.write(`${byte[0]} `);
