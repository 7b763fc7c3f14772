// The part of Thunderbird's own API that the add-on uses: https://webextension-api.thunderbird.net/en/mv3/

export interface Folder {
  id: string;
  accountId?: string;
  name: string;
  path: string;
  specialUse: string[];
}

export interface Message {
  /** Changes when the message moves and when Thunderbird restarts. */
  id: number;
  headerMessageId: string;
  author: string;
  subject: string;
  date: Date;
  tags: string[];
  /** Absent for a message opened from a file or an attachment. */
  folder?: Folder;
}

export interface MessageList {
  id: string | null;
  messages: Message[];
}

export interface MessagePart {
  contentType: string;
  rawHeaders: Record<string, string[] | undefined>;
  rawBody?: string;
  parts?: MessagePart[];
}

interface Event<Arguments extends unknown[]> {
  addListener(listener: (...parameters: Arguments) => unknown): void;
}

declare global {
  const messenger: {
    accounts: { list(): Promise<{ id: string; name: string }[]> };
    compose: { getComposeDetails(tabId: number): Promise<{ plainTextBody: string }> };
    folders: {
      query(filter: { isVirtual: boolean; isUnified: boolean; isTag: boolean }): Promise<Folder[]>;
      getFolderInfo(id: string): Promise<{ totalMessageCount: number }>;
      onRenamed: Event<[Folder, Folder]>;
      onMoved: Event<[Folder, Folder]>;
    };
    menus: {
      create(item: { id: string; title: string; contexts: string[] }): void;
      removeAll(): Promise<void>;
      onClicked: Event<[chrome.contextMenus.OnClickData & { selectedFolders?: Folder[] }, chrome.tabs.Tab]>;
    };
    messageDisplay: {
      getDisplayedMessages(tabId?: number): Promise<MessageList>;
      open(target: { messageId: number }): Promise<unknown>;
      onMessagesDisplayed: Event<[chrome.tabs.Tab & { id: number }, MessageList]>;
    };
    messageDisplayAction: Pick<typeof chrome.action, "setBadgeText" | "setBadgeBackgroundColor" | "setTitle">;
    messages: {
      get(id: number): Promise<Message>;
      list(folderId: string, order: { sortType: "date"; sortOrder: "descending" }): Promise<MessageList>;
      query(filter: { fromDate: Date; toDate: Date }): Promise<MessageList>;
      continueList(listId: string): Promise<MessageList>;
      abortList(listId: string): Promise<void>;
      getFull(
        id: number,
        options: Record<"decrypt" | "decodeHeaders" | "decodeContent", boolean>,
      ): Promise<MessagePart>;
      getRaw(part: MessagePart, options: { data_format: "BinaryString" }): Promise<string>;
      update(id: number, changes: { tags: string[] }): Promise<void>;
      tags: {
        list(): Promise<{ key: string }[]>;
        create(key: string, name: string, colour: string): Promise<string>;
      };
      onNewMailReceived: Event<[Folder, MessageList]>;
    };
    messengerUtilities: { parseMailboxString(mailbox: string): Promise<{ email?: string }[]> };
  };
}
