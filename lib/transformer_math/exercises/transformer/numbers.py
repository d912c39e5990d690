"""Chapter 6's number exercises."""

from math import exp, hypot, log, sqrt

from ... import layers
from ...probability import log_softmax
from ..fresh import Pick, Worked, computed


@computed("transformer.bend", decimals=1)
def bend(pick: Pick) -> Worked:
    times, second, third = pick(2, (2, 3, 4)), pick(1, range(1, 5)), pick(2, range(2, 8))
    x = pick(3, range(3, 14)) / 2
    pick.require(second < x < third)  # Only the third input is negative.
    answer = layers.feed_forward([x], [[1, 1, 1]], [0, -second, -third], [[1], [-times], [1]], [0])
    on, off = x - second, x - third
    return Worked(
        float(answer[0]),
        mistakes={
            "no-relu": x - times * on + off,
            "absolute": x - times * on - off,
            "no-biases": x - times * x,
            "no-weights": x + on,
        },
        times=times,
        second=second,
        third=third,
        x=x,
        on=on,
        off=off,
    )


@computed("transformer.normalise", decimals=3)
def normalise(pick: Pick) -> Worked:
    mean = pick(0.25, range(1, 6))
    centred = pick.each([0.75, -0.25, -0.25], range(-3, 5))
    centred.append(-sum(centred))
    pick.require(centred[0], abs(centred[-1]) <= 4)
    row, squares = [mean + entry for entry in centred], sum(entry**2 for entry in centred)
    first, variance = centred[0], squares / 4
    return Worked(
        answer=first / sqrt(variance),
        mistakes={
            "unbiased": first / sqrt(squares / 3),
            "no-root": first / variance,
            "centred": first,
            "length": row[0] / hypot(*row),
            "other": centred[-1] / sqrt(variance),
        },
        closed_form=f"{first}/√{variance:g}",
        row=row,
        mean=mean,
        centred=centred,
        first=first,
        squares=squares,
        variance=variance,
    )


@computed("transformer.wrong-word", decimals=2)
def wrong_word(pick: Pick) -> Worked:
    logits, label = pick.each([1, 3, 0, -1], range(-2, 5)), pick(2, (1, 2))
    # Counting the ids from 1 lands on the favourite, as the message about it says.
    pick.require(len(set(logits)) == 4, logits[label - 1] == max(logits))
    losses = (-log_softmax(logits)).tolist()
    answer, total = losses[label], round(sum(map(exp, logits)), 2)
    pick.require(round(log(total) - logits[label], 2) == round(answer, 2))
    return Worked(
        answer,
        mistakes={
            "top-token": min(losses),
            "from-one": losses[label + 1],
            "probability": exp(-answer),
            "sign": -answer,
            "base-ten": answer / log(10),
        },
        closed_form="ln(" + "+".join(f"e^{logit - logits[label]}" for logit in logits) + ")",
        logits=logits,
        label=label,
        next=label + 1,
        logit=logits[label],
        total=total,
        gap=max(logits) - logits[label],
    )


@computed("transformer.count-block", decimals=0)
def count_block(pick: Pick) -> Worked:
    d = pick(100, (20, 30, 40, 50, 60, 80, 100, 120, 200, 300))
    d_ff, heads = d * pick(4, (2, 3, 4, 5)), pick(5, (2, 4, 5, 10))
    pick.require(d % heads == 0)
    count = layers.count_parameters(1, d_model=d, n_layers=1, d_ff=d_ff)
    answer, norm, matrices = count["decoder block"], count["norm"], 8 * d**2 + 2 * d * d_ff
    return Worked(
        answer,
        mistakes={
            "encoder": count["encoder block"],
            "no-biases": matrices + 3 * norm,
            "matrices-only": matrices,
            "no-norms": answer - 3 * norm,
            "two-norms": answer - norm,
            "no-output": answer - 2 * (d**2 + d),
            "per-head": answer + 2 * (heads - 1) * count["attention"],
        },
        d=d,
        hidden=d_ff,
        heads=heads,
        attention=count["attention"],
        widen=d * d_ff + d_ff,
        narrow=d_ff * d + d,
        network=count["feed-forward"],
        norm=norm,
    )


@computed("transformer.break-even", decimals=0)
def break_even(pick: Pick) -> Worked:
    d = pick(512, (256, 320, 384, 400, 512, 600, 640, 768, 800, 1000, 1024, 1280, 1536, 2048, 4096))
    d_ff = d * pick(4, (2.5, 3, 3.5, 4, 5, 6, 8))
    return Worked(
        answer=(4 * d**2 + 2 * d * d_ff) / (2 * d),
        mistakes={
            "width": d,
            "projections-only": 2 * d,
            "network-only": d_ff,
            "one-product": 4 * d + 2 * d_ff,
        },
        d=d,
        hidden=d_ff,
    )
