package dev.skiff.sql.function.core;

import java.util.ArrayList;
import java.util.List;

/**
 * All that users are told about a function. The same text decides which calls are accepted, and is tested.
 *
 * @param spec the names, separated by commas, and then one or more {@link Signature}s, separated by semicolons:
 *     {@code "length, len(text STRING) INT; (data BYTES) INT"}
 * @param example an SQL expression, an arrow, and the text of its value; no arrow if the value varies
 */
public record Declaration(Category category, String spec, String doc, String example) {
    private static final String ARROW = " => ";

    /** The lower-case spellings, the main one first. */
    public List<String> names() {
        List<String> names = new ArrayList<>();
        for (String name : spec.substring(0, spec.indexOf('(')).split(",", -1)) {
            names.add(name.strip());
        }
        return names;
    }

    public String name() {
        return names().get(0);
    }

    /** The spec without the names. */
    public String forms() {
        return spec.substring(spec.indexOf('('));
    }

    /** Not for {@link Category#LAMBDA}, whose parameters have no types and are checked by the planner. */
    public List<Signature> signatures() {
        List<Signature> signatures = new ArrayList<>();
        for (String text : forms().split(";", -1)) {
            signatures.add(Signature.parse(text));
        }
        return signatures;
    }

    public String exampleSql() {
        return example.contains(ARROW) ? example.substring(0, example.indexOf(ARROW)) : example;
    }

    /** Empty if the value varies. */
    public String exampleResult() {
        return example.contains(ARROW) ? example.substring(example.indexOf(ARROW) + ARROW.length()) : "";
    }
}
