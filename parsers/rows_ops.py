from brainexec.parsing import Parser

ROWS: tuple[Parser, ...] = (
    Parser(
        "terraform",
        "ops.terraform",
        [
            f"{tool} {action}"
            for tool in ("terraform", "tofu")
            for action in ("init", "validate", "plan", "apply", "destroy")
        ],
        [
            "Terraform ",
            "OpenTofu ",
            "Initializing the backend",
            "Plan: ",
            " complete! Resources",
            "Your infra",
            ".tf line ",
        ],
    ),
    Parser(
        "kubectl-get",
        "ops.kubectl_get",
        ["kubectl get", "kubectl top", "kubectl events", "oc get"],
        ["RESTARTS", "UP-TO-DATE"],
    ),
    Parser(
        "kubectl-apply",
        "ops.kubectl_apply",
        ["kubectl apply", "kubectl create", "kubectl delete", "kubectl replace"],
        ["deployment.apps/", "service/", "configmap/"],
    ),
    Parser("kubectl-describe", "ops.kubectl_describe", ["kubectl describe", "oc describe"]),
    Parser("kubectl-rollout", "ops.kubectl_rollout", ["kubectl rollout"], ["rollout to finish: "]),
    Parser(
        "helm",
        "ops.helm",
        [f"helm {action}" for action in ("lint", "install", "upgrade", "status", "list", "ls", "history", "search")],
        ["==> Linting ", "LAST DEPLOYED: "],
    ),
    Parser("ansible", "ops.ansible", ["ansible-playbook"], ["PLAY [", "TASK [", "PLAY RECAP"]),
    Parser("aws", "ops.aws", ["aws"], ["s3://"]),
    Parser("psql", "ops.psql", ["psql"], ["psql:", " rows)", "-[ RECORD 1 ]"]),
    Parser("sqlite3", "ops.sqlite3", ["sqlite3"]),
    Parser("curl", "ops.curl", ["curl"]),
    Parser("wget", "ops.wget", ["wget"], ["--  http", "--  ftp"]),
    Parser("rsync", "ops.rsync", ["rsync"], [" file list"]),
    Parser(
        "buildkit", "ops.buildkit", ["docker build", "docker buildx"], [" DONE ", " CACHED", "[internal] ", "] RUN "]
    ),
    Parser("docker-classic", "ops.docker_classic", [], [" ---> "]),
    Parser("buildah", "ops.buildah", ["buildah bud", "buildah build", "podman build"], ["STEP "]),
    Parser(
        "docker-pull",
        "ops.docker_pull",
        ["docker pull", "docker push"],
        ["Pulling fs layer", "Pull complete", "Already exists", ": Preparing", ": Pushed", "Layer already exists"],
    ),
    Parser("docker-ps", "ops.docker_ps", ["docker ps", "docker images"], ["CONTAINER ID", "REPOSITORY ", " SERVICE "]),
    Parser("compose", "ops.compose", ["docker compose", "docker-compose"], ["Container ", "Network ", "Volume "]),
)
