import sys

# Its converters import these if they can. Decoding needs neither, so they should not count towards its memory.
sys.modules.update(torch=None, transformers=None)

from ctranslate2 import Translator
from job import by_length, serve, time_decoding
from tokenizers import Tokenizer


def measure(job, setting):
    workers = setting["workers"]
    tokenizer = Tokenizer.from_file(f"{job['model']}/tokenizer.json")
    translator = Translator(
        job["model"],
        compute_type=setting["precision"],
        inter_threads=workers,
        intra_threads=job["threads"] // workers,
        max_queued_batches=-1,
    )

    def generate(batches):
        # All are queued before any is awaited, so that the workers run side by side.
        queued = [
            translator.translate_batch(
                batch, beam_size=job["beams"], max_decoding_length=job["limits"][len(batch[0])], asynchronous=True
            )
            for batch in batches
        ]
        for results in queued:
            for result in results:
                yield tokenizer.decode([tokenizer.token_to_id(token) for token in result.result().hypotheses[0]])

    def decode(texts):
        return by_length([source.tokens for source in tokenizer.encode_batch(texts)], setting["batchSize"], generate)

    return time_decoding(job, decode)


serve(measure)
