// Closures that Rust's older scheme gives one name. It never runs.
use std::hint::black_box;

#[inline(never)]
fn run(f: &dyn Fn() -> u64) -> u64 {
    black_box(f)()
}

fn main() {
    run(&|| black_box(1) * 3);
    run(&|| run(&|| black_box(2) ^ 77) + 1);
}
