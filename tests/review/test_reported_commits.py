"""Without hooks, a session's commits are known only from what git printed."""

from transcripts import Transcript


def review(transcript):
    transcript.save()
    transcript.home.run("import")
    return transcript.home.json("review")[0]


def test_commits_are_read_from_gits_output(home):
    transcript = Transcript(home).call("git commit -am one", "[main (root-commit) 1111111] One\n 1 file changed")
    transcript.call("git add -A && git commit -m two", "[fix/cart 2222222] Tow")
    transcript.call("git commit --amend -m Two", "[fix/cart 3333333] Two")
    transcript.call("git show HEAD:notes.txt", "[main 4444444] Quoted")
    assert review(transcript)["commits"] == [{"hash": "1111111", "subject": "One", "pushed": None},
                                             {"hash": "3333333", "subject": "Two", "pushed": None}]


def test_a_quiet_commit_is_noted(home):
    told = review(Transcript(home).call("git commit -qam one").call("git commit -m two", "Exit code 1", is_error=True))
    assert (told["commits"], told["notes"]) == (
        [], ["1 call ran `git commit` without printing which commit it made."])
