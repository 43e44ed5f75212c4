#!/usr/bin/env bats
# The one function that turns a symbol into a frame's name, through collapse-perf.
# shellcheck disable=SC2016 # the dollars are the symbols' own

load ../support/helpers

# Reads lines of "SYMBOL => NAME", or "SYMBOL" for one that must stay as it is.
check_names() {
	local line module=${1:-/app}
	while IFS= read -r line; do
		printf 'app 7 1.000000: cycles:\n\t%16x %s+0x1f (%s)\n' 1 "${line% => *}" "$module" >text
		same "$(collapse-perf --no-threads text)" "${line##* => } 1"
	done
}

@test "drops the final argument list and nothing else" {
	check_names <<-'EOF'
		f(int, void (*)(char)) const & => f
		(anonymous namespace)::f(int) => (anonymous namespace)::f
		f(int)::{lambda()#1}::operator()() const => f(int)::{lambda()#1}::operator()
		Task::operator()
		Task::operator->
		my_operator() => my_operator
		operator new(unsigned long) => operator new
		Slot<void (Event&)>::fire
		f(int) [clone .isra.0] [clone .cold] => f
		f.cold
		f(int)@plt => f@plt
		memcpy@@GLIBC_2.14
		net/http.(*conn).serve
		-[View(Extra) draw:]
		Shelf.load(from:)
		closure #1 in Shelf.load(_:größe:)
		f(ns::T) => f
		operator"" _km(long double) => operator"" _km
	EOF
}

@test "demangles C++, Rust and D" {
	check_names <<-'EOF'
		_ZN12_GLOBAL__N_11fEi => (anonymous namespace)::f
		_ZN1a1fEv@plt => a::f@plt
		__ZN1a1fEv => a::f
		_ZNK1aclEv => a::operator()
		_ZN4core3ptr4read17h0123456789abcdefE => core::ptr::read
		_ZN4core3ptr4read17h0123456789abcdefE.llvm.123 => core::ptr::read
		_RNvCs1234_4demo4work => demo::work
		_D4demo4workFiZv => demo.work
		_D4demo4workFiZv.part.0 => demo.work
		_D4demo1S1fMyFiZv => demo.S.f
		_D4demo1S1fMNgFiZv => demo.S.f
		_D4demo1S1fMOxFiZv => demo.S.f
		_ZN1acvPFivEEv => a::operator int (*)()
		_Znot_a_symbol
		_DYNAMIC
	EOF
}

@test "demangles a C++ symbol of over 1,024 bytes" {
	local part
	part=$(printf 'a%.0s' {1..1500})
	check_names <<<"_ZN1500${part}1fEv => $part::f"
}

@test "a D symbol whose types double at each step does not hang" {
	local doubling=_D1a1fFHiiHQeQg
	check_names <<<"${doubling}HQgQiZv => a.f"
	doubling+=$(printf 'HQgQi%.0s' {1..60})Zv
	printf 'app 7 1.000000: cycles:\n\t1 %s (/app)\n' "$doubling" >text
	same "$(ulimit -t 5 && collapse-perf text)" "app;$doubling 1"
}

@test "a Rust symbol that binds countless lifetimes does not hang" {
	printf 'app 7 1.000000: cycles:\n\t1 %s (/app)\n' _RNvC1a1fINtC1a1bFGZZZZZZZZZ_EuE >text
	run -0 timeout 2 collapse-perf text
	check_names <<-'EOF'
		_RNvMINtC1a1bFGZZZZZZZZZ_EuEu1f
		_RNvMINtC1a1bDGZZZZZZZZZ_EL_Eu1f
		_RNvNtC4demo3CFG7new_one => demo::CFG::new_one
		_RINvC4demo4callFG_RL0_hEuE => demo::call::<for<'a> fn(&'a u8)>
	EOF
}

@test "finishes Rust names that were half decoded" {
	check_names <<-'EOF'
		_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$core..Drop$GT$::drop::h0123456789abcdef => <alloc::vec::Vec<T> as core::Drop>::drop
		main::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef => main::{{closure}}
		demo::hash::h0123
	EOF
}

@test "decodes Pepper's names and leaves look-alikes alone" {
	check_names <<-'EOF'
		_Pparse => parse
		_PArray_3cint_3e.count => Array<int>.count
		_Pread__all_40io_2ffile => read_all
		_Pscale_40geo_242 => scale
		_P____closure__0_40main.____call => closure #0 in main
		_PyEval_EvalFrameDefault
		_Py_add_one
		_PROCEDURE_LINKAGE_TABLE_
		_Pbad_ff
		_Parse_64bit
		_Predict_16x16
		_ZL6_Parsev => _Parse
		_Parse(int) => _Parse
	EOF
}

@test "an arrow means inlining only in Java" {
	check_names /tmp/perf-7.map <<-'EOF'
		Ljava/util/Map;::get->Ljava/lang/String;::hashCode => java/util/Map:::get;java/lang/String:::hashCode_[i]
		java/io/File.read([BII)I => java/io/File.read
		Lorg/example/CutShortByTheAgen => org/example/CutShortByTheAgen
		JS:*a->b(c) /srv/app.js:3:1 => a->b(c) /srv/app.js:3:1
		a/B::c_[j]->a/B::d_[i] => a/B::c_[j];a/B::d_[i]
		a/B.c(I)V_[j] => a/B.c_[j]
		RegExp:(a;b) => RegExp:(a:b)
		LazyCompile:~f 'x' "y"
	EOF
}

@test "a function has one name in every tier of Node's compiler" {
	check_names /tmp/perf-7.map <<-'EOF'
		JS:~fib /srv/app.js:3:13 => fib /srv/app.js:3:13
		JS:^fib /srv/app.js:3:13 => fib /srv/app.js:3:13
		JS:+'fib /srv/app.js:3:13 => fib /srv/app.js:3:13
		JS:~ node:fs:1:1 => (anonymous) node:fs:1:1
		Builtin:ArrayMap
		Function::call(int) => Function::call
	EOF
}

@test "Python's perf map gives a function and its file" {
	check_names /tmp/perf-7.map <<-'EOF'
		py::Cart.total:/srv/cart.py => Cart.total (/srv/cart.py)
		py::<module>:<frozen os> => <module> (<frozen os>)
	EOF
	check_names <<<'py::detail::load(int) => py::detail::load'
}

@test "Java's names lose their return type, and what changes from run to run" {
	check_names /tmp/perf-7.map <<-'EOF'
		long shop.Cart.price(int, java.lang.String) => shop.Cart.price
		java.lang.String[] List.names() => List.names
		void Loop$$Lambda$14/0x00007f724c000a08.run() => Loop$$Lambda.run
		void shop.Cart$$Lambda/0x00007f724c000a08.run() => shop.Cart$$Lambda.run
		Lshop/Cart$$Lambda$3/1831932724;::run => shop/Cart$$Lambda:::run
		int java.lang.invoke.LambdaForm$MH/0x0000000800c00400.invoke(int) => java.lang.invoke.LambdaForm$MH.invoke
		void shop.Cart.lambda$total$1() => shop.Cart.lambda$total$1
		void shop.Cart$1.run() => shop.Cart$1.run
		StubRoutines (1)
		I2C/C2I adapters
	EOF
}

@test "drops the number that link-time optimization adds to a static function" {
	check_names <<-'EOF'
		mix_block.llvm.17609030061579664646 => mix_block
		mix_block.llvm.4297535463456294263.cold => mix_block.cold
		mix_block.lto_priv.0 => mix_block
		org.llvm.Parser
	EOF
}
