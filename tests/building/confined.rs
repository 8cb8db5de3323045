//! A program that our confinement stops is not given a final zero.

use framegrade::internal::results::Status;

use crate::common::Folder;

fn lab() -> Folder {
    let folder = Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['a', 'b']\n";
    folder
        .write("lab/assignment.toml", format!("format = 2\nname = 'lab'\nreference = {{ source = 'ref.py' }}\n{item}"));
    folder
        .write("lab/cases/a.in", "3\n")
        .write("lab/cases/b.in", "8\n")
        .write("lab/ref.py", "print(2 * int(input()))\n");
    folder.command("record lab").assert().success();
    folder
}

fn in_c(first: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <sys/socket.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n{first}\nprintf(\"%d\\n\", 2 * n); }}\n"
    )
}

#[test]
fn a_refusal_goes_to_a_person_and_a_mistake_does_not() {
    let folder = lab();
    // The sockets are only made. None is bound or connected.
    let class = [
        ("call.c", in_c("if (socket(AF_INET, SOCK_STREAM, 0) < 0) return 1;"), Some("call.c:4 uses `socket`")),
        ("path.c", in_c("if (!fopen(\"/etc/passwd\", \"r\")) return 1;"), Some("path.c:4 uses `/etc/passwd`")),
        (
            "error.py",
            "from _socket import SocketType as S\nS()\nprint(2 * int(input()))\n".into(),
            Some("Permission denied"),
        ),
        ("unharmed.c", in_c("socket(AF_INET, SOCK_STREAM, 0);"), None),
        ("own-words.c", in_c("n++, puts(\"Permission denied\");"), None),
        ("own-path.c", in_c("if (!fopen(\"/home/nobody-here/data.txt\", \"r\")) return 1;"), None),
    ];
    class.iter().for_each(|(name, text, _)| _ = folder.write(&format!("class/{name}"), text));
    folder.command("grade lab class --out out").assert().success();
    for result in folder.results("out").submissions {
        let (.., evidence) = class.iter().find(|(name, ..)| name.starts_with(&format!("{}.", result.id))).unwrap();
        let reason = result.reason.unwrap_or_default();
        assert_eq!(reason.contains("confinement"), evidence.is_some(), "{}: {reason}", result.id);
        if let Some(evidence) = evidence {
            assert!(result.status == Status::NeedsReview && reason.contains(evidence), "{reason}");
        }
    }
}

#[test]
fn every_language_has_a_tmp_without_namespaces() {
    let (folder, path) = (lab(), format!("/tmp/framegrade-test-{}.txt", std::process::id()));
    let python = format!(
        "import os\nopen('{path}', 'x').write(input())\nos.system('cat {path} >copy')\nprint(2 * int(open('copy').read()))\n"
    );
    let c = format!(
        "FILE *f = fopen(\"{path}\", \"wx\"); fprintf(f, \"%d\", n); fclose(f); n = 0; fscanf(popen(\"cat {path}\", \"r\"), \"%d\", &n);"
    );
    let java = format!(
        "import java.nio.file.*;\nclass J {{ public static void main(String[] a) throws Exception {{ Path p = Paths.get(\"{path}\");\n\
         Files.write(p, new java.util.Scanner(System.in).next().getBytes(), StandardOpenOption.CREATE_NEW);\n\
         System.out.println(2 * new java.util.Scanner(p.toFile()).nextInt()); }} }}\n"
    );
    folder.write("class/p.py", python).write("class/c.c", in_c(&c)).write("class/J.java", java);
    folder.command("grade lab class --out out").env("FRAMEGRADE_WITHHOLD", "namespaces").assert().success();
    for result in folder.results("out").submissions {
        assert_eq!(result.score.unwrap().to_f64(), 10.0, "{result:?}");
    }
    assert!(!std::path::Path::new(&path).exists());
}
