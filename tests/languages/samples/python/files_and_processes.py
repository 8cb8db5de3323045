import csv, json, multiprocessing, os, pathlib, sqlite3, subprocess, sys, tempfile

def square(n):
    return n * n

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "é.json")
        path.write_text(json.dumps(next(csv.reader(sys.stdin))))
        print(path.read_text(), os.listdir(folder))
    print(sqlite3.connect("own.db").execute("select 6 * 7").fetchall())
    print(subprocess.run([sys.executable, "-c", "print(5)"], capture_output=True, text=True).stdout)
    with multiprocessing.Pool(2) as pool:
        print(pool.map(square, range(4)))
