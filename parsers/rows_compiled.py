from brainexec.parsing import Parser

_CARGO_BUILDS = tuple(f"cargo {verb}" for verb in ("b", "build", "c", "check", "clippy", "doc", "install", "r", "run"))

ROWS = (
    Parser("nextest", "rust.nextest", commands=("cargo nextest",), cues=(" run: ", " across ")),
    Parser("cargo-test", "rust.cargo_test", commands=("cargo test", "cargo t"), cues=("test result: ", "running ")),
    Parser("cargo-fmt", "rust.rustfmt", commands=("cargo fmt", "rustfmt"), cues=("Diff in ",)),
    Parser("cargo", "rust.cargo", commands=(*_CARGO_BUILDS, "rustc"), cues=(".rs:", " Compiling ", " target(s) in ")),
    Parser("go-race", "go.race", commands=("go test",), cues=("WARNING: DATA RACE",)),
    Parser("go-test-json", "go.go_test_json", cues=('"Action":"',)),
    Parser("go-test", "go.go_test", commands=("go test",), cues=("ok  \t", "FAIL\t", "--- FAIL: ", "=== RUN ")),
    Parser("go-build", "go.build", commands=("go build", "go install", "go vet"), cues=(".go:", "go: downloading")),
    Parser("ctest", "native.ctest", commands=("ctest",), cues=("% tests passed", " Test #", " Test  #", " Test   #")),
    Parser("sanitizers", "native.sanitizers", cues=("Sanitizer: ", ": runtime error: ")),
    Parser("valgrind", "native.valgrind", commands=("valgrind",), cues=("Using Valgrind", "== ERROR SUMMARY", "at 0x")),
    Parser("googletest", "native.googletest", cues=("[ RUN      ]", "[==========]", "[  FAILED  ]")),
    Parser("ld", "native.ld", cues=("ld: ", "ld.gold: ", "undefined reference to ", "Undefined symbols for")),
    Parser("gcc", "native.gcc", cues=(": error: ", ": warning: ", ": fatal error: ")),
    Parser(
        "cmake",
        "native.cmake",
        commands=("cmake",),
        cues=("-- Configuring ", "compiler identification", "CMake Error", "CMake Warning", "%] Buil"),
    ),
    Parser("ninja", "native.ninja", commands=("ninja",), cues=("ninja: ", "] Building ", "] Compiling ", "] Linking ")),
    Parser("make", "native.make", commands=("make", "gmake"), cues=("make: ", "make["), late=True),
)
