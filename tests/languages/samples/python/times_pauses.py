import asyncio, threading, time

clocks = [time.time, time.perf_counter, time.monotonic, lambda: time.monotonic_ns() / 1e9]

def lasts(seconds, action):
    began = [clock() for clock in clocks]
    action()
    return [clock() - then >= seconds for clock, then in zip(clocks, began)]

def in_threads():
    threads = [threading.Thread(target=time.sleep, args=(0.03,)) for _ in range(3)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]

print(lasts(0.029, lambda: time.sleep(0.03)), lasts(0.029, in_threads), lasts(0.029, lambda: asyncio.run(asyncio.sleep(0.03))))
for wrong in (-1, "1"):
    try:
        time.sleep(wrong)
    except (TypeError, ValueError) as error:
        print(error)
