from brainexec.parsing import Parser

_DOTNET_BUILDS = tuple(f"dotnet {verb}" for verb in ("build", "msbuild", "pack", "publish", "restore", "run", "test"))

ROWS = (
    Parser(
        "maven",
        "jvm.maven",
        commands=("mvn", "mvnw", "mvnd"),
        cues=(
            "[INFO] Scanning",
            "[INFO] BUILD ",
            "[INFO] --- ",
            "] Tests run: ",
            "Failed to execute goal",
            "COMPILATION E",
        ),
    ),
    Parser(
        "gradle",
        "jvm.gradle",
        commands=("gradle", "gradlew"),
        cues=("> Task :", "BUILD SUCCESSFUL in ", "BUILD FAILED in ", "* What went wrong:"),
    ),
    Parser("javac", "jvm.javac", commands=("javac",), cues=(".java:",)),
    Parser(
        "dotnet-test",
        "misc.dotnet_tests",
        commands=("dotnet test",),
        cues=("  Failed ", " - Failed: ", "Test Run ", "Starting test execution"),
    ),
    Parser(
        "dotnet-build",
        "misc.dotnet_build",
        commands=(*_DOTNET_BUILDS, "msbuild"),
        cues=(".cs(", ".fs(", ".vb(", "proj : ", " Warning(s)", " Error(s)", "Determining projects to"),
    ),
    Parser("python-trace", "traces.python", cues=('File "',), late=True),
    Parser("rust-trace", "traces.rust", cues=(" panicked at ",), late=True),
    Parser("go-trace", "traces.go", cues=("goroutine ",), late=True),
    Parser("java-trace", "traces.java", cues=("\tat ", "  at "), late=True),
    Parser("dotnet-trace", "traces.dotnet", cues=("   at ",), late=True),
    Parser("node-trace", "traces.node", cues=("  at ",), late=True),
)
