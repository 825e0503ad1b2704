//! CPU time and memory, as Linux and glibc count them.

use std::hint::black_box;

use crate::Result;

const MOST_REPEATS: usize = 200;
const FEWEST_REPEATS: usize = 5;
const ENOUGH_SECONDS: f64 = 0.2;

fn cpu_seconds() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

/// The CPU seconds that `work` takes, on all threads, and its result.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = cpu_seconds();
    let result = black_box(work()?);
    Ok((cpu_seconds() - start, result))
}

/// For work that is too short to time only once.
pub fn median_seconds<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times: Vec<f64> = Vec::new();
    while times.len() < FEWEST_REPEATS
        || times.len() < MOST_REPEATS && times.iter().sum::<f64>() < ENOUGH_SECONDS
    {
        times.push(timed(&mut work)?.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// The most resident memory so far. Unlike `getrusage`, it leaves out the parent's before `exec`.
pub fn peak_bytes() -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|row| row.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.ok_or("no VmHWM in the process's status")?.trim().parse::<u64>()? * 1024)
}

/// What is allocated and not yet freed, whether or not its pages have been touched.
pub fn heap_bytes() -> usize {
    // SAFETY: it only reads the allocator's counters.
    let heap = unsafe { libc::mallinfo2() };
    heap.uordblks + heap.hblkhd
}

/// The CPU seconds and peak resident bytes of the children that have been waited for.
pub fn children_usage() -> (f64, i64) {
    // SAFETY: all zeroes is a valid `rusage`, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
    (seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024)
}
