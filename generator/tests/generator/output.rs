//! The output folder: reproducible, and safe for other files whatever happens to a build.

use std::fs;
use std::process::Stdio;

use crate::harness::Book;

/// A book of many chapters, each of which ends with `ending`.
fn fill(book: &Book, chapters: usize, ending: &str) {
    let path = |n| format!("part{}/c{n}.md", n % 7);
    book.write("src/SUMMARY.md", (0..chapters).map(|n| format!("- [C{n}]({})\n", path(n))).collect::<String>());
    (0..chapters).for_each(|n| book.write(&format!("src/{}", path(n)), format!("# C{n}\n\n{ending}\n")));
}

#[test]
fn the_site_is_the_same_wherever_and_however_it_is_built() {
    let site = |threads| {
        let book = Book::empty();
        book.run("init .").gives(0, "");
        assert!(book.command("build").env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        book.files("book")
    };
    assert!(site("1") == site("4"));
}

#[test]
fn stale_files_go_and_others_stay() {
    let book = Book::new(&[("src/a.md", ""), ("src/old/b.md", ""), ("src/kept/c.md", ""), ("src/d.md", "")]);
    ["book/.git/HEAD", "book/CNAME", "book/.nojekyll"].iter().for_each(|path| book.write(path, "Mine."));
    book.build();
    ["book/kept/notes.txt", "book/d.html"].iter().for_each(|path| book.write(path, "Mine."));
    book.write("src/SUMMARY.md", "- [A](a.md)");
    book.build();
    assert!(!book.has("book/old") && !book.has("book/kept/c.html"));
    for path in [".git/HEAD", "CNAME", ".nojekyll", "kept/notes.txt", "d.html"] {
        assert_eq!(book.read(&format!("book/{path}")), "Mine.");
    }
}

#[test]
fn a_folder_of_other_files_is_refused() {
    let book = Book::new(&[("src/a.md", "Text."), ("book/print.html", "mdBook's.")]);
    let before = book.files("");
    book.run("build").gives(1, "it looks like mdBook's old output; if so, delete it");
    book.run("check").gives(1, "the output folder `book` holds files that warpbook did not write");
    for folder in [".", "src", ".."] {
        book.run(&format!("build --keep-going -d {folder}")).gives(1, "holds files that warpbook did not write");
    }
    assert!(book.files("") == before);
}

#[test]
fn a_file_that_is_not_ours_is_never_replaced() {
    let book = Book::of("Old.");
    book.build().write("book/new.txt", "Mine.");
    let before = book.files("book");
    book.write("src/page.md", "New.");
    book.write("src/new.txt", "The book's.");
    book.run("build").gives(1, "book/new.txt: error: warpbook did not write this");
    assert!(book.files("book") == before);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_or_removed_through_a_link() {
    let book = Book::new(&[("src/a.md", ""), ("src/dir/b.md", "")]);
    book.build();
    fs::rename(book.root.join("book/dir"), book.root.join("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", book.root.join("book/dir")).unwrap();
    let before = book.files("elsewhere");
    book.write("src/dir/b.md", "Changed.");
    book.run("build").gives(1, "book/dir: error: warpbook did not write this");
    book.write("src/SUMMARY.md", "- [A](a.md)");
    assert!(book.build().files("elsewhere") == before);
}

#[test]
fn a_manifest_cannot_name_files_outside_its_folder() {
    let book = Book::of("Text.");
    let manifest = book.build().read("book/.warpbook/manifest");
    book.write("book/.warpbook/manifest", manifest + "0 ../src/page.md\n");
    book.run("build").gives(1, "it is damaged");
    assert_eq!(book.read("src/page.md"), "Text.");
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let book = Book::new(&[("src/a.md", ""), ("src/data", "File.")]);
    book.build();
    fs::remove_file(book.root.join("src/data")).unwrap();
    book.write("src/data/inner/b.txt", "Inner.");
    assert_eq!(book.build().read("book/data/inner/b.txt"), "Inner.");
    fs::remove_dir_all(book.root.join("src/data")).unwrap();
    book.write("src/data", "File again.");
    assert_eq!(book.build().read("book/data"), "File again.");
}

#[test]
fn a_failed_build_leaves_the_last_good_site() {
    let book = Book::new(&[("src/a.md", "Old."), ("src/b.md", "")]);
    let before = book.build().files("book");
    book.write("src/a.md", "New.");
    book.write("src/b.md", "{{#include gone.txt}}");
    book.run("build").gives(1, "nothing was written");
    assert!(book.files("book") == before);
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_last_good_site() {
    let book = Book::new(&[("src/a.md", "Old."), ("src/b.md", "")]);
    let before = book.build().files("book");
    book.write("src/a.md", "New.");
    book.write("src/b.md", "Long. ".repeat(100_000));
    book.run_after("trap '' XFSZ; ulimit -f 200", "build").gives(1, "the site that was there is unchanged");
    assert!(book.files("book") == before);
    assert!(book.build().read("book/a.html").contains("New."));
}

#[test]
fn a_killed_build_leaves_whole_pages_and_the_next_is_right() {
    let book = Book::new(&[]);
    // Each round kills the build as soon as it has got as far as making one of these.
    let signs = [".warpbook", ".warpbook/staging/0/0", ".warpbook/staging/1/60", "part3/c150.html", "part0/c210.html"];
    for (round, sign) in signs.into_iter().enumerate() {
        fill(&book, 50 * (round + 1), &format!("Round {round}."));
        let mut build = book.command("build").stdout(Stdio::null()).spawn().unwrap();
        while build.try_wait().unwrap().is_none() && !book.has(&format!("book/{sign}")) {
            std::thread::yield_now();
        }
        build.kill().unwrap();
        build.wait().unwrap();
        for (path, page) in book.files("book").iter().filter(|(path, _)| path.ends_with(".html")) {
            assert!(page.trim_ascii_end().ends_with(b"</html>"), "{path} is cut short");
        }
    }
    fill(&book, 20, "The end.");
    book.run("build -d fresh").gives(0, "");
    assert!(book.build().files("book") == book.files("fresh"));
}

#[test]
fn builds_at_once_leave_one_whole_site() {
    let books = ["One.", "Two.", "Three."].map(|ending| {
        let book = Book::new(&[]);
        fill(&book, 20 * ending.len(), ending);
        book.build();
        book
    });
    let shared = books[0].root.join("shared");
    let builds =
        books.each_ref().map(|book| book.command("build -d").arg(&shared).stdout(Stdio::null()).spawn().unwrap());
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 3]);
    let site = books[0].files("shared");
    assert!(books.iter().any(|book| book.files("book") == site));
}

/// Renaming the page makes any file system answer as one that ignores letter case does.
#[test]
fn a_chapter_may_change_the_case_of_its_name() {
    let book = Book::new(&[("src/Page.md", "Old.")]);
    book.build();
    for (old, new) in [("src/Page.md", "src/page.md"), ("book/Page.html", "book/page.html")] {
        fs::rename(book.root.join(old), book.root.join(new)).unwrap();
    }
    book.write("src/SUMMARY.md", "- [Page](page.md)");
    book.write("src/page.md", "New.");
    assert!(book.build().read("book/page.html").contains("New."));
}
