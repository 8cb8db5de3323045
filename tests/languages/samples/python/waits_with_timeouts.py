import asyncio, os, queue, select, subprocess, threading, time

async def after(seconds, word):
    await asyncio.sleep(seconds)
    print(word)

async def main():
    await asyncio.gather(after(0.2, "second"), after(0, "first"))
    try:
        await asyncio.wait_for(asyncio.sleep(60), 0.01)
    except asyncio.TimeoutError:
        print("too slow")
    child = await asyncio.create_subprocess_shell("echo child", stdout=subprocess.PIPE)
    print(await asyncio.wait_for(child.communicate(), 60))
    print(await asyncio.wait_for(asyncio.to_thread(time.sleep, 0.02), 60))

asyncio.run(main())
event, items = threading.Event(), queue.Queue()
print(event.wait(0.01), event.wait(0), event.wait(-1))
threading.Timer(0.02, event.set).start()
print(event.wait(60), event.wait(60))
threading.Timer(0.02, items.put, ["item"]).start()
print(items.get(timeout=60), select.select([], [], [], 0.01))
try:
    threading.Condition().wait(1)
except RuntimeError as error:
    print(error)
print(subprocess.run(["date", "-d", "2001-02-03", "+%F"], capture_output=True), os.system("sleep 0.01"))
