package dev.skiff.sql.expression;

import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DictionaryVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies a kernel. Constant arguments give a constant. One dictionary among constants gives a dictionary with the same
 * ids, whose entries are computed once and kept for as long as batches bring the same dictionary.
 */
final class CallNode extends Node {
    private static final int MAX_ENTRIES = 1 << 17;

    private final Invocation invocation;
    private final boolean deterministic;
    private final boolean byEntry;

    /** The dictionary and the constants that were last seen, and for how many rows. */
    private final FlatVector[] seen;

    private long rowsSeen;
    private boolean entriesFailed;
    private @Nullable FlatVector entryResults;

    CallNode(BoundFunction function, boolean cheap, List<Node> arguments, Environment environment) {
        super(cheap, arguments);
        invocation = new Invocation(function, environment);
        deterministic = function.volatility() != Volatility.PER_ROW;
        byEntry = environment.context().allows(FastPath.DICTIONARIES);
        seen = new FlatVector[arguments.size()];
    }

    @Override
    Vector compute(Vector[] arguments, EvaluatedRows frame) {
        int size = frame.size();
        Vector varying = null;
        int varyingCount = 0;
        for (Vector argument : arguments) {
            if (!(argument instanceof ConstantVector)) {
                varying = argument;
                varyingCount++;
            }
        }
        if (deterministic && varyingCount == 0) {
            return new ConstantVector(invocation.apply(arguments, 1).flatten(), size);
        }
        if (deterministic && byEntry && varyingCount == 1 && varying instanceof DictionaryVector encoded) {
            FlatVector results = resultsByEntry(arguments, encoded);
            if (results != null) {
                return new DictionaryVector(results, encoded.ids(), size);
            }
        }
        return invocation.apply(arguments, size);
    }

    /** Null until the dictionary has stood for as many rows as it has entries: so at worst the work is done twice. */
    private @Nullable FlatVector resultsByEntry(Vector[] arguments, DictionaryVector encoded) {
        FlatVector dictionary = encoded.dictionary();
        if (dictionary.size() > MAX_ENTRIES) {
            return null;
        }
        Vector[] entries = arguments.clone();
        for (int i = 0; i < arguments.length; i++) {
            FlatVector source = arguments[i] instanceof ConstantVector constant ? constant.value() : dictionary;
            entries[i] = arguments[i] == encoded ? dictionary : arguments[i];
            if (seen[i] != source) {
                seen[i] = source;
                rowsSeen = 0;
                entriesFailed = false;
                entryResults = null;
            }
        }
        rowsSeen += encoded.size();
        if (entryResults == null && !entriesFailed && rowsSeen >= dictionary.size()) {
            try {
                entryResults = invocation.apply(entries, dictionary.size()).flatten();
            } catch (SkiffException e) {
                // Perhaps no row uses the entry. If one does, evaluating the rows fails in the same way.
                entriesFailed = true;
            }
        }
        return entryResults;
    }
}
