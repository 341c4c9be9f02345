package dev.skiff.sql.transfer;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern for the paths below a folder, in the syntax of {@link java.nio.file.FileSystem#getPathMatcher}. That matcher
 * takes only names that the local disk could have, which the keys of a store need not be.
 */
final class Glob {
    private final String text;
    private final Pattern pattern;

    Glob(String text) {
        this.text = text;
        try {
            pattern = Pattern.compile(regex(), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "'" + text + "' is not a glob: " + e.getDescription(), e);
        }
    }

    boolean matches(String relative) {
        return pattern.matcher(relative).matches();
    }

    /** Whether anything in the folder could match. */
    boolean leadsInto(String relative) {
        Matcher matcher = pattern.matcher(relative + "/");
        return matcher.matches() || matcher.hitEnd();
    }

    private String regex() {
        StringBuilder regex = new StringBuilder();
        boolean inGroup = false;
        Matcher tokens =
                Pattern.compile("\\*\\*|\\[[^]/]+]|\\\\?.", Pattern.DOTALL).matcher(text);
        while (tokens.find()) {
            String token = tokens.group();
            regex.append(
                    switch (token) {
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "," -> inGroup ? "|" : ",";
                        case "}" -> inGroup ? ")" : "\\}";
                        case "[" -> throw new PatternSyntaxException("Missing ']'", text, tokens.start());
                        default ->
                            token.startsWith("[")
                                    ? "(?!/)["
                                            + token.substring(1)
                                                    .replaceAll("[\\\\\\[&^]", "\\\\$0")
                                                    .replaceFirst("^!", "^")
                                    : Pattern.quote(token.replaceFirst("(?s)^\\\\(?=.)", ""));
                    });
            inGroup = token.equals("{") || (inGroup && !token.equals("}"));
        }
        return regex.toString();
    }
}
