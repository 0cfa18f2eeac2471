from brainexec.parsing import Totals
from tests.cases import digest, load, reply

REFRESHING = "".join(f"aws_s3_bucket.b{n}: Refreshing state... [id=b{n}]\n" for n in range(20))


def shows_success(command, output, exit_code):
    findings = [each for claim in digest(command, output, exit_code).parsed.claims for each in claim.findings]
    return any(isinstance(each, Totals) and each.failed is False for each in findings)


def test_plan_leads_with_what_is_replaced_and_says_what_forces_it():
    plan = """Terraform will perform the following actions:

  # aws_ecs_task_definition.app will be updated in-place
  ~ resource "aws_ecs_task_definition" "app" {
      ~ definitions = jsonencode(
          ~ [
              ~ {
                    name  = "sidecar"
                    cpu   = 10
                  ~ image = "proxy:1" -> "proxy:2"
                },
            ]
        )
      ~ config      = <<-EOT
            - unchanged item
          + - added item
        EOT
    }

  # module.db.aws_db_instance.main must be replaced
-/+ resource "aws_db_instance" "main" {
      ~ zone = "eu-west-1a" -> (known after apply) # forces replacement
    }

Plan: 1 to add, 1 to change, 1 to destroy.
"""
    text = reply("terraform plan", REFRESHING + plan)
    assert text.splitlines()[1:3] == [
        "replace module.db.aws_db_instance.main",
        '  zone = "eu-west-1a" -> (known after apply) # forces replacement',
    ]
    assert '{name = "sidecar", image = "proxy:1" -> "proxy:2"}' in text
    assert "+ - added item" in text
    assert "unchanged item" not in text


def test_interrupted_apply_names_what_was_under_way():
    text = reply("terraform apply", REFRESHING + "aws_db_instance.main: Destroying... [id=db-1]\n", 130)
    assert "started, not finished: aws_db_instance.main" in text


def test_long_pod_list_is_counted_and_keeps_the_unhealthy():
    rows = [("NAME", "READY", "STATUS", "RESTARTS"), *((f"web-{n}", "1/1", "Running", "0") for n in range(900))]
    rows[400] = ("web-399", "0/1", "Running", "0")
    text = reply("kubectl -n shop get pods", "".join("".join(f"{cell:12}" for cell in row) + "\n" for row in rows))
    assert text.startswith("900 pods: 899 Running, 1 unhealthy")
    assert "web-399 0/1 Running 0" in text


def test_config_map_data_stays_exact():
    data = "server:\n    port:    80\n    proxy:   <none>"
    described = f"Name:         web\nLabels:       <none>\n\nData\n====\napp.yaml:\n----\n{data}\n"
    assert data in reply("kubectl describe configmap web", described)


def test_every_failed_item_of_an_ignored_loop_is_ignored():
    result = '{"ansible_loop_var": "item", "changed": false, "msg": "absent"}'
    items = "".join(f"failed: [db] (item={n}) => {result}\n" for n in range(3))
    text = reply("ansible-playbook site.yml", f"TASK [Probe] {'*' * 60}\n{items}...ignoring\n")
    assert text.count("failed, ignored") == 3


def test_unreachable_host_is_a_failure():
    output = (
        f"TASK [Gathering Facts] {'*' * 60}\n"
        'fatal: [db]: UNREACHABLE! => {"changed": false, "msg": "No route to host", "unreachable": true}\n\n'
        f"PLAY RECAP {'*' * 60}\ndb    : ok=0    changed=0    unreachable=1    failed=0    skipped=0\n"
    )
    text = reply("ansible-playbook site.yml", output, 4)
    assert text.startswith("ansible: failed on db")
    assert "No route to host" in text


def test_hash_printed_by_a_failing_step_is_no_image():
    assert not shows_success("buildah bud .", f"STEP 1/2: RUN ./check\n{'ab' * 32}\nError: exit status 1\n", 1)


def test_cache_that_cannot_be_imported_does_not_fail_the_build():
    case = load("buildkit/built")
    text = case.reply(b"#9 ERROR: failed to configure registry cache importer: not found\n" + case.output)
    assert "build failed" not in text
    assert "cache importer" in text


def test_repeat_of_a_failed_step_stays_when_its_output_was_cut_off():
    output = load("buildkit/step-fails").output
    assert "layout.html is missing" in reply("docker build . | tail -16", output[output.index(b"#6 ERROR") :])


def test_psql_error_leads_although_the_exit_code_is_zero():
    case = load("psql/script-errors")
    assert case.exit == 0
    assert case.reply().startswith("psql: 2 errors")


def test_body_that_looks_like_headers_is_kept():
    output = load("curl/redirect").output + b"Date: tomorrow\n* Trying harder\n"
    assert "Date: tomorrow\n* Trying harder" in reply("curl -siL example.com", output)


def test_terraform_keeps_the_id_of_a_real_resource():
    identifier = "4282de72-81f3-d2b0-35a1-c53f5873be1c"
    names = ("azuread_group.staff", "terraform_data.seed")
    output = "".join(
        f"{name}: Creating...\n{name}: Still creating... [10s elapsed]\n"
        f"{name}: Creation complete after 12s [id={identifier}]\n"
        for name in names
    )
    assert f"created: azuread_group.staff ({identifier}), terraform_data.seed\n" in reply("tofu apply", output)
