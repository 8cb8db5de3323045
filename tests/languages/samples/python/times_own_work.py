import datetime, os, time, timeit

def work():
    return sum(range(400_000))

for name in ["time", "perf_counter", "process_time", "thread_time", "monotonic"]:
    clock, exact = getattr(time, name), getattr(time, name + "_ns")
    began, began_exactly = clock(), exact()
    work()
    print(name, 1 / round(clock() - began, 3) > 0, (exact() - began_exactly) // 1_000_000 > 0)
began = datetime.datetime.now()
work()
print((datetime.datetime.now() - began) // datetime.timedelta(milliseconds=1) > 0, timeit.timeit(work, number=1) > 0)
