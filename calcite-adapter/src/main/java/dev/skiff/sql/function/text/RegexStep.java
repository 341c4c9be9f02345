package dev.skiff.sql.function.text;

import java.nio.charset.StandardCharsets;

/** A part of a regular expression together with all that follows it. Choices are tried in the order in which Java tries them. */
sealed interface RegexStep {
    /** Whether the rest of the expression matches from the position on. */
    boolean matches(ByteRegex search, int position);

    /** False only if no match starts with the byte. */
    default boolean mayStartWith(byte first) {
        return true;
    }

    /** Characters that stand for themselves. */
    final class Literal implements RegexStep {
        final byte[] bytes;
        private final RegexStep next;

        Literal(String text, RegexStep next) {
            bytes = text.getBytes(StandardCharsets.UTF_8);
            this.next = next;
        }

        @Override
        public boolean matches(ByteRegex search, int position) {
            return search.end - position >= bytes.length
                    && Utf8.matchesAt(search.data, position, bytes)
                    && search.spend(bytes.length)
                    && next.matches(search, position + bytes.length);
        }

        @Override
        public boolean mayStartWith(byte first) {
            return first == bytes[0];
        }
    }

    /** Members of a set: first as many as there are or, if it is lazy, as few as there may be. */
    record Run(CharacterSet set, int least, int most, boolean lazy, RegexStep next) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            int shortest = position;
            for (int count = 0; count < least && shortest >= 0; count++) {
                shortest = set.after(search.data, shortest, search.end);
            }
            if (!search.spend(least + 1) || shortest < 0) {
                return false;
            }
            return lazy ? lengthen(search, shortest) : shorten(search, shortest);
        }

        private boolean shorten(ByteRegex search, int shortest) {
            int position = set.afterRun(search.data, shortest, search.end, most - least);
            boolean affordable = search.spend(position - shortest);
            while (affordable && !next.matches(search, position)) {
                if (position == shortest) {
                    return false;
                }
                position = Utf8.retreat(search.data, shortest, position, 1);
            }
            return affordable;
        }

        private boolean lengthen(ByteRegex search, int shortest) {
            int position = shortest;
            for (int count = least; !next.matches(search, position); count++) {
                position = count < most && search.spend(1) ? set.after(search.data, position, search.end) : -1;
                if (position < 0) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public boolean mayStartWith(byte first) {
            return set.mayStartWith(first) || least == 0;
        }
    }

    /** Alternatives, which each end in what follows them all. */
    record Choice(RegexStep preferred, RegexStep other) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            return search.spend(1) && (preferred.matches(search, position) || other.matches(search, position));
        }

        @Override
        public boolean mayStartWith(byte first) {
            return preferred.mayStartWith(first) || other.mayStartWith(first);
        }
    }

    /** The start or the end of a group. No group repeats, so it can be noted once the whole has matched. */
    record Bound(int index, RegexStep next) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            boolean matches = next.matches(search, position);
            if (matches) {
                search.bounds[index] = position;
            }
            return matches;
        }

        @Override
        public boolean mayStartWith(byte first) {
            return next.mayStartWith(first);
        }
    }

    /** {@code ^}. */
    record TextStart(RegexStep next) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            return position == search.start && next.matches(search, position);
        }
    }

    /** {@code $}, which also stands before a last line feed. */
    record TextEnd(RegexStep next) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            return (position == search.end || (position == search.end - 1 && search.data[position] == '\n'))
                    && next.matches(search, position);
        }
    }

    /** The end of the expression. */
    record Accept(boolean onlyAtEnd) implements RegexStep {
        @Override
        public boolean matches(ByteRegex search, int position) {
            search.bounds[1] = position;
            return !onlyAtEnd || position == search.end;
        }
    }
}
