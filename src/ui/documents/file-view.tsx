import type { VNode } from 'preact';
import type { FileSource } from '../../protocol/documents.ts';
import { fileName, fileSize, shortAddress } from '../kit/wording.ts';
import { Screen } from '../kit/screen.tsx';
import { FileBody } from './file-body.tsx';

/** A linked file, or one of the user's. */
export default function FileView({ source }: { source: FileSource }): VNode {
  const [title, detail] =
    'file' in source
      ? [source.name, fileSize(source.file.size)]
      : [fileName(source.link), shortAddress(source.link)];
  return (
    <Screen title={title} detail={detail}>
      <FileBody source={source} />
    </Screen>
  );
}
