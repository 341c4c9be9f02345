package dev.skiff.tck.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A fenced block of a Markdown page.
 *
 * @param label all that follows the opening fence
 */
record Block(String place, String label, String text) {
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```([^\\n]*)\\n(.*?)^ *```$");

    static List<Block> of(Path page) throws IOException {
        String markdown = Files.readString(page).replace("\r\n", "\n");
        return FENCED.matcher(markdown)
                .results()
                .map(found -> new Block(
                        page.getFileName() + ":"
                                + markdown.substring(0, found.start(2)).lines().count(),
                        found.group(1).strip(),
                        found.group(2).stripTrailing().stripIndent()))
                .toList();
    }

    boolean isEndless() {
        return text.contains("SELECT STREAM");
    }
}
