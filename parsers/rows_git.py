from brainexec.parsing import Parser

# Those that print other people's text (patches, messages, hits) come first, so that no other parser reads it.
ROWS: tuple[Parser, ...] = (
    Parser("git-show", "git.show", ["git show"]),
    Parser("git-log", "git.log", ["git log", "git reflog", "git whatchanged"]),
    Parser("git-diff", "git.diff", ["git diff", "git diff-tree", "git diff-index", "gh pr diff"]),
    Parser("diff", "files.diff", ["diff"]),
    Parser("git-stash", "git.stash", ["git stash"]),
    Parser("git-blame", "git.blame", ["git blame"]),
    Parser("gh-pr", "git.gh_pr", ["gh pr view", "gh pr list", "gh pr checks"]),
    Parser("gh-issue", "git.gh_issue", ["gh issue view", "gh issue list"]),
    Parser("gh-run", "git.gh_run", ["gh run"]),
    Parser("git-status", "git.status", ["git status"], ["Changes to be", "Changes not", "Unmerged p", "Untracked f"]),
    Parser("git-commit", "git.commit", ["git commit", "git cherry-pick", "git revert", "git rebase"]),
    Parser("git-pull", "git.pull", ["git pull"]),
    Parser("git-merge", "git.merge", ["git merge", "git rebase", "git cherry-pick", "git revert"], ["CONFLICT ("]),
    Parser("git-push", "git.push", ["git push"], ["rejected] ", "failed to push some refs", "Writing objects: "]),
    Parser("git-fetch", "git.fetch", ["git fetch", "git remote update"], [" * [new "]),
    Parser("git-clone", "git.clone", ["git clone", "git submodule", "gh repo clone"], ["Cloning into "]),
    Parser("git-checkout", "git.checkout", ["git checkout", "git switch"], ["'detached HEAD' state"]),
    Parser("git-branch", "git.branch", ["git branch"]),
    Parser("grep", "files.grep", ["grep", "egrep", "fgrep", "rg", "ag", "git grep"]),
    Parser("tree", "files.tree", ["tree"]),
    Parser("du", "files.du", ["du"]),
    Parser("ps", "files.ps", ["ps"]),
    # A bare name could be any program's line, so these wait for the others.
    Parser("ls", "files.ls", ["ls"], late=True),
    Parser("find", "files.find", ["find", "fd", "fdfind", "git ls-files"], late=True),
)
