package dev.skiff.sql.function.core;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One way to call a function, written as {@code (text STRING, length INT, fill STRING?) STRING}. A question mark makes
 * a parameter optional, and three dots let the last one repeat.
 */
public record Signature(List<Parameter> parameters, int required, boolean repeats, String result) {
    /** A place in the argument list. */
    public record Parameter(String name, ParameterType type) {}

    static Signature parse(String text) {
        String list = text.substring(text.indexOf('(') + 1, text.indexOf(')'));
        List<Parameter> parameters = new ArrayList<>();
        int required = 0;
        for (String part : list.isEmpty() ? new String[0] : list.split(",", -1)) {
            String[] words = part.strip().split(" ", -1);
            required += words[1].contains("?") ? 0 : 1;
            parameters.add(new Parameter(
                    words[0], ParameterType.valueOf(words[1].replace("?", "").replace("...", ""))));
        }
        return new Signature(
                parameters,
                required,
                list.endsWith("..."),
                text.substring(text.indexOf(')') + 1).strip());
    }

    boolean accepts(int argumentCount) {
        return argumentCount >= required && (repeats || argumentCount <= parameters.size());
    }

    ParameterType typeAt(int position) {
        return parameters.get(Math.min(position, parameters.size() - 1)).type();
    }

    /** The parameters as users read them: {@code (text STRING, length INT [, fill STRING])}. */
    @Override
    public String toString() {
        List<String> parts =
                parameters.stream().map(each -> each.name() + " " + each.type()).toList();
        String optional = parts.subList(required, parts.size()).stream()
                .collect(Collectors.joining(", ", required == 0 ? "[" : " [, ", repeats ? ", ...]" : "]"));
        String rest = repeats ? ", ..." : "";
        return "(" + String.join(", ", parts.subList(0, required)) + (required < parts.size() ? optional : rest) + ")";
    }
}
