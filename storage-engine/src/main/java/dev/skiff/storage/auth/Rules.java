package dev.skiff.storage.auth;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The filter and masks of one scan, on the true rows that it has to read for them. Several threads may use it. */
final class Rules {
    private final RowType columns;
    private final List<Integer> read;
    private final List<Ruler.Ruling> rulings;
    private final Condition filter;

    /** By position in the relation. */
    private final Map<Integer, Term> masks = new HashMap<>();

    /** The positions in the relation of the true rows' columns: those that are read, and then those that only rules need. */
    private final List<Integer> inputs;

    /** Throws if a rule is not understood, or does not fit the columns. */
    Rules(RowType columns, List<Integer> read, List<Ruler.Ruling> rulings) {
        this.columns = columns;
        this.read = read;
        this.rulings = rulings;
        inputs = new ArrayList<>(read);
        List<Condition> filters = new ArrayList<>();
        for (Ruler.Ruling ruling : rulings) {
            Ruler ruler = ruling.ruler();
            RuleReader reader = new RuleReader(name -> input(ruler, name));
            try {
                ruling.answer().filters().forEach(json -> filters.add(reader.condition(json)));
                ruling.answer().masks().forEach((name, json) -> addMask(ruler, reader, name, json));
            } catch (IllegalArgumentException e) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Cannot read " + ruler.store().key()
                                + ": Skiff cannot enforce a row filter or column mask of its catalog ('"
                                + Features.QUERY_AUTH + "'), because " + e.getMessage());
            }
        }
        filter = new Condition.All(filters);
    }

    List<Integer> read() {
        return read;
    }

    List<QueryAuthority.Answer> answers() {
        return rulings.stream().map(Ruler.Ruling::answer).toList();
    }

    boolean hideNothing() {
        return answers().stream().allMatch(QueryAuthority.Answer::hidesNothing);
    }

    /** The request for true rows. A condition on a masked column speaks of the mask, so it says nothing about those. */
    ScanRequest below(ScanRequest request) {
        Predicate unmasked = request.predicate().onlyOn(column -> !masks.containsKey(columns.indexOfId(column.id())));
        boolean filters =
                answers().stream().anyMatch(answer -> !answer.filters().isEmpty());
        return new ScanRequest(
                inputs, Predicate.and(unmasked, filter.hint()), filters ? ScanRequest.NO_LIMIT : request.limit());
    }

    /** What may be seen of true rows, in the columns that are {@link #read}. No dictionary keeps a hidden value. */
    Batch apply(Batch rows) {
        int[] visible = filter.select(rows, IntStream.range(0, rows.size()).toArray());
        List<Vector> shown = new ArrayList<>();
        for (int position : read) {
            Term term = masks.getOrDefault(position, new Term.Column(columns.field(position), shown.size()));
            shown.add(term.evaluate(rows, visible));
        }
        return new Batch(shown, visible.length);
    }

    /** A mask on a name that the table lacks is refused: the column may have been renamed from under it. */
    private void addMask(Ruler ruler, RuleReader reader, String name, String json) {
        int position = position(ruler, named(ruler, name));
        if (read.contains(position)) {
            masks.putIfAbsent(position, reader.mask(json, columns.field(position)));
        }
    }

    private Term.Column input(Ruler ruler, String name) {
        Field column = named(ruler, name);
        int position = position(ruler, column);
        if (position < 0 || !columns.field(position).type().equals(column.type())) {
            throw new IllegalArgumentException("it needs the column '" + name
                    + "', which this version of the table lacks or has with another type");
        }
        if (!inputs.contains(position)) {
            inputs.add(position);
        }
        return new Term.Column(columns.field(position), inputs.indexOf(position));
    }

    private int position(Ruler ruler, Field column) {
        int position = columns.indexOfId(column.id());
        return position >= 0 && ruler.counterpart(columns.field(position)).isPresent() ? position : -1;
    }

    private static Field named(Ruler ruler, String name) {
        RowType present = ruler.schema().rowType();
        if (present.indexOf(name) < 0) {
            throw new IllegalArgumentException("it names the column '" + name + "', which the table does not have");
        }
        return present.field(present.indexOf(name));
    }
}
