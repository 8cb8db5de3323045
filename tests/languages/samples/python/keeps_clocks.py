import io, logging, pickle, time

class Stopwatch:
    clock = time.perf_counter
    pause = time.sleep
    ask = input

watch = Stopwatch()
watch.pause(0)
print(watch.clock() > 0, watch.ask("n? "), time.time.__name__, time.sleep, pickle.loads(pickle.dumps(time.sleep)) is time.sleep)
log = io.StringIO()
logging.basicConfig(stream=log, format="%(asctime)s %(message)s")
logging.warning("logged")
print(log.getvalue().split()[2:])
