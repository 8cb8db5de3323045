import calendar, email.utils, logging, os, subprocess, time
from datetime import date, datetime, timezone

for moment in [date.today(), datetime.today(), datetime.now(), datetime.now(timezone.utc), datetime.utcnow()]:
    print(moment.strftime("%F"))
print(time.strftime("%F"))
for parts in [time.localtime(), time.gmtime(), time.strptime(time.ctime()), time.strptime(time.asctime())]:
    print(time.strftime("%F", parts))
for seconds in [time.time(), time.time_ns() / 1e9, time.clock_gettime(time.CLOCK_REALTIME), calendar.timegm(time.gmtime())]:
    print(date.fromtimestamp(seconds))
print(email.utils.parsedate_to_datetime(email.utils.formatdate()).date())
print(logging.Formatter().formatTime(logging.makeLogRecord({}), "%F"))
print(os.popen("date +%F").read(), end="", flush=True)
os.system("date +%F")
subprocess.run(["date", "+%F"])
subprocess.run("true && date +%F | cat", shell=True)
