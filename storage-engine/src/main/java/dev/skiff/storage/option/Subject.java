package dev.skiff.storage.option;

import java.util.ArrayList;
import java.util.List;

/** The options of one section of the reference page. */
public record Subject(String title, List<Option> options) {
    public Subject {
        options = List.copyOf(options);
    }

    static Subject of(String title, Option... options) {
        return new Subject(title, List.of(options));
    }

    /** With more options, which are harmless for one reason. */
    Subject harmless(String why, Option... more) {
        List<Option> all = new ArrayList<>(options);
        for (Option option : more) {
            all.add(option.harmless(why));
        }
        return new Subject(title, all);
    }
}
