#include "attrs/memo.h"

enum { INDEX_BITS = 7, ENTRIES = 1 << INDEX_BITS };

typedef struct Entry {
    uint64_t subject;
    Fact facts[2], answer;
} Entry;

struct Memo {
    bool is_used;
    Entry entries[ENTRIES];
};

INLINE Entry *entry_for(Memo *memo, const Question *question)
{
    uint64_t hash = mix_word(question->subject, question->facts[0].word);
    hash = mix_word(hash + question->facts[0].kind, question->facts[1].word);
    return &memo->entries[hash >> (64 - INDEX_BITS)];
}

INLINE bool is_same(Fact a, Fact b)
{
    return a.kind == b.kind && a.word == b.word;
}

Fact memo_recall(Context *context, const Question *question)
{
    const Entry *entry = context->memo ? entry_for(context->memo, question) : NULL;
    if (!entry || entry->subject != question->subject ||
        !is_same(entry->facts[0], question->facts[0]) ||
        !is_same(entry->facts[1], question->facts[1]))
        return UNREACHED;
    return fact_temporary(context, fact_retain(entry->answer));
}

static void fill(Context *context, Entry *entry, const Question *question, Fact answer)
{
    entry->subject = question->subject;
    fact_assign(context, &entry->facts[0], question->facts[0]);
    fact_assign(context, &entry->facts[1], question->facts[1]);
    fact_assign(context, &entry->answer, answer);
}

Fact memo_keep(Context *context, const Question *question, Fact answer)
{
    if (!context->memo)
        context->memo = NEW(&context->arena, Memo);
    context->memo->is_used = true;
    fill(context, entry_for(context->memo, question), question, answer);
    return answer;
}

void memo_clear(Context *context)
{
    Memo *memo = context->memo;
    if (!memo || !memo->is_used)
        return;
    for (size_t i = 0; i < ENTRIES; i++)
        fill(context, &memo->entries[i], &(Question){0}, UNREACHED);
    memo->is_used = false;
}
