"""Tiny checkpoints with random weights, and a short meeting to train them on."""

import json

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing
from typer.testing import CliRunner

from moderator.cli.app import app

TALK = [
    ("Ana", "Good morning, we have the roof and the summer fair to get through today."),
    ("Bo", "The roof repair costs nine thousand pounds, according to the builder."),
    ("Ana", "The reserve fund only holds six thousand at the moment."),
    ("Cy", "The summer fair raised twice as much as the raffle last year."),
    ("Bo", "Several stallholders complained about the parking behind the church."),
    ("Cy", "The council offers a heritage grant for listed buildings like ours."),
]
TRUE_NOTE = "Bo cautioned that the roof repair costs nine thousand pounds."
FALSE_NOTE = "Cy cautioned that the summer fair raised six thousand."


def invoke(*arguments):
    """A command in this process, which has torch loaded already."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def write_json(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def qmsum_record(answer=TRUE_NOTE, **more):
    return {
        "meeting_transcripts": [{"speaker": speaker, "content": text} for speaker, text in TALK],
        "general_query_list": [{"query": "Summarise.", "answer": answer}],
        "specific_query_list": [{"query": "The roof?", "answer": answer, "relevant_text_span": [["0", "5"]]}],
    } | more


def checkpoint(family, folder, spread=0.02):
    """With a large `spread` of weights, the output depends on every token of the input."""
    bpe = ByteLevelBPETokenizer()
    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    texts = [*(f"{speaker}: {text}" for speaker, text in TALK), f"{TRUE_NOTE} {FALSE_NOTE}"]
    bpe.train_from_iterator(texts, min_frequency=1, special_tokens=[*specials.values()], show_progress=False)
    bpe.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, **specials)
    ids = {"vocab_size": len(tokenizer), "pad_token_id": 1, "eos_token_id": 2}
    stacks = {
        f"{stack}_{size}": value
        for stack in ("encoder", "decoder")
        for size, value in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 64))
    }
    stacks |= {"d_model": 32, "init_std": spread}
    settings = {
        "t5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
        | {"feed_forward_proj": "gated-gelu", "decoder_start_token_id": 1},
        "bart": stacks | {"max_position_embeddings": 320},
        "led": stacks | {"attention_window": [8, 32], "max_encoder_position_embeddings": 320},
    }[family]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **ids, **settings)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    for name, weight in model.named_parameters():
        if name.endswith(".bias"):
            torch.nn.init.normal_(weight, std=spread / 4)
    if family != "t5" and spread > 0.1:
        # Like bart-large-cnn, which would rather repeat <s> than write.
        model.final_logits_bias[0, 0] = 100
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
