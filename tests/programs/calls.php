<?php
function digits($n) { return strlen((string)$n); }
function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
function parse() { $rows = str_repeat("x", 100000); return digits(fib(4)) . $rows; }
function emit() { usleep(20000); return digits(7); }
parse();
emit();
