package dev.skiff.storage.iceberg;

import dev.skiff.storage.fs.Location;
import java.util.Optional;

/**
 * How the table's paths are written, such as {@code file:/lake} or {@code /lake}, and {@code s3:} or {@code s3a:}. Paimon
 * finds the files that its commit removes by comparing texts, so ours must be as its are.
 *
 * @param rootText the text of the table's folder
 */
record Spelling(Location root, String rootText) {
    static Spelling usual(Location root) {
        return new Spelling(root, root.toUri());
    }

    /** The spelling of a path, if that is the table's folder or lies in it. */
    static Optional<Spelling> in(String path, Location root) {
        String own = withoutScheme(root);
        String given = withoutScheme(Location.ofUri(path));
        return (given + "/").startsWith(own + "/")
                ? Optional.of(new Spelling(root, path.substring(0, path.length() - (given.length() - own.length()))))
                : Optional.empty();
    }

    /** For a file that was found from the table's folder: in it, or elsewhere in the warehouse. */
    String of(Location file) {
        Location folder = root;
        String text = rootText;
        while (!file.isBelow(folder) && text.endsWith("/" + folder.name())) {
            text = text.substring(0, text.lastIndexOf('/'));
            folder = folder.parent();
        }
        return file.isBelow(folder) ? text + file.path().substring(folder.path().length()) : file.toUri();
    }

    private static String withoutScheme(Location location) {
        return location.path().replaceFirst("^\\w+://", "");
    }
}
